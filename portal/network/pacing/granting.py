"""The one rule by which calls are let out: the strictest limit wins, and callers take turns."""

from math import inf
from operator import itemgetter

from portal.network.pacing.calendar import GRACE, Batch, Calendar, Slot
from portal.network.pacing.ledger import Holder, Ledger
from portal.network.pacing.terms import DAY, Ask, Grant, Limit, Wait, is_tight

BATCH_SECONDS = 0.02
CATCH_UP = 0.1  # a slot that has passed unused can be had for so long by one who was not in line
FREE_SECONDS = 0.15  # for which a caller with no rate goes on before it hears of a back-off
# A slot is handed over only shortly before its time, so that a back-off can still withdraw it.
LOOKAHEAD = 0.1
FREE_BATCH = 1_000_000
LARGEST_ALLOWANCE = 5_000
ALLOWANCE_SHARE = 8
FIRST_IN_LINE_LOOKS, OTHERS_LOOK, LONGEST_SILENCE = 0.02, 0.1, 0.5


def grant(limits: list[Limit], ledgers: list[Ledger], owner: str, ask: Ask, now: float) -> Grant:
    """Changes the ledgers. The store sees to it that nobody else does meanwhile."""
    books = list(zip(limits, ledgers, strict=True))
    for limit, ledger in books:
        ledger.bring_up_to_date(limit, owner, ask, now)
        if ask.back_off and limit.backs_off:
            ledger.closed_until = max(ledger.closed_until, now + ask.back_off)
    granting = _Granting([each for each in books if each[0].counts], owner, ask, now)
    return granting.decide(max(_closures(books, now), key=lambda each: each.until, default=None))


def _closures(books: list[tuple[Limit, Ledger]], now: float) -> list[Wait]:
    found = []
    for limit, ledger in books:
        if ledger.closed_until > now:
            reason = "the end of a pause that the service asked for"
            found.append(Wait("closed", reason, ledger.closed_until))
        if limit.quiet and limit.quiet[0] - LOOKAHEAD - GRACE <= now < limit.quiet[1]:
            found.append(Wait("closed", f"the end of {limit.whose} quiet hours", limit.quiet[1]))
    return found


class _Granting:
    def __init__(self, books: list[tuple[Limit, Ledger]], owner: str, ask: Ask, now: float) -> None:
        self.books, self.owner, self.ask, self.now = books, owner, ask, now
        self.given = Grant(spacing=max((limit.spacing for limit, _ in books), default=0))
        # It keeps its place in the line for a slot from one question to the next.
        places = [ledger.calendar.erase(owner) for _, ledger in books]
        self.was_in_line = min(places, default=inf) < inf
        self.rank = min([now - DAY * ask.is_urgent, *places])
        self.holders = [ledger.holders.setdefault(owner, Holder(now)) for _, ledger in books]
        for (limit, _), holder in zip(books, self.holders, strict=True):
            holder.seen, holder.is_sole = now, is_tight(limit.spacing, ask.deadline)

    def decide(self, closure: Wait | None) -> Grant:
        given, ask = self.given, self.ask
        self._set_aside()
        self._seat(ask.keeps if closure or given.allowance < 1 else ask.seats)
        if closure:
            given.wait, given.ask_at = closure, min(closure.until, self.now + LONGEST_SILENCE)
        elif given.allowance < 1 and given.shortage:
            given.wait, given.ask_at = given.shortage, self.now + OTHERS_LOOK
        elif ask.calls and given.seats > ask.flying:
            self._book()
        for (_, ledger), holder in zip(self.books, self.holders, strict=True):
            if not (holder.seats or holder.allowance or holder.is_waiting):
                del ledger.holders[self.owner]
        return given

    def _set_aside(self) -> None:
        """More than was asked while plenty is left, so that the caller need seldom ask."""
        given, wanted = self.given, self.ask.reserve
        for limit, ledger in self.books:
            if not limit.daily:
                continue
            left = limit.daily - ledger.used
            free = max(left - sum(each.allowance for each in ledger.others(self.owner)), 0)
            ample = min(free // ALLOWANCE_SHARE, LARGEST_ALLOWANCE) if wanted else 0
            given.allowance = min(given.allowance, max(wanted, ample), free)
            given.daily = min(given.daily, limit.daily)
            quota = f"{limit.whose} quota of {_calls(limit.daily)} a day"
            if wanted > left:
                given.shortage = Wait("quota", f"{quota} to renew", (ledger.day + 1) * DAY)
            elif wanted > free and not given.shortage:
                given.shortage = Wait("turn", f"other runs, which have reserved {quota}")
        if given.shortage:
            # It keeps what its open cases hold and takes no more, or two could block each other.
            given.allowance = min(given.allowance, self.ask.promised)
        for holder in self.holders if given.allowance < inf else ():
            holder.allowance = int(given.allowance)

    def _seat(self, wanted: int) -> None:
        given, ask, now = self.given, self.ask, self.now
        given.seats, refusing = wanted, []
        keeps = ask.keeps or (ask.is_urgent and all(each.seats for each in self.holders))
        for limit, ledger in self.books if wanted else ():
            free, is_outranked = ledger.seats_for(limit, self.owner, ask.is_guest, now)
            given.is_crowded |= is_outranked
            free = max(free, 1) if keeps else 0 if is_outranked else free
            given.seats = min(given.seats, free)
            if not free:
                refusing.append(limit)
                given.wait = Wait("turn", _whose_turn(limit))
                given.ask_at = now + (OTHERS_LOOK if is_outranked else FIRST_IN_LINE_LOOKS)
        for (limit, _), holder in zip(self.books, self.holders, strict=True):
            is_waiting = limit in refusing
            if is_waiting != holder.is_waiting or not (is_waiting or holder.seats):
                holder.since = now
            holder.is_waiting, holder.seats = is_waiting, max(given.seats, ask.flying)

    def _book(self) -> None:
        given, ask, now = self.given, self.ask, self.now
        paced = [(limit, ledger.calendar) for limit, ledger in self.books if limit.rate]
        if not paced:
            given.count, given.start, given.end = FREE_BATCH, now, now + FREE_SECONDS + ask.lead
            return
        count = min(ask.calls, max(int(BATCH_SECONDS / given.spacing), 1))
        room_at, binding = max(
            ((calendar.room_at(limit, count), limit) for limit, calendar in paced),
            key=itemgetter(0),
        )
        # Calls that wait a little for room keep their slots, and so put off no later ones.
        since = max(room_at, now + ask.lead) - (GRACE if self.was_in_line else CATCH_UP)
        begins, crowded = _first_common_gap(paced, count, since, self.rank, now)
        start, binding = max(begins, room_at), crowded or binding
        if start > now + ask.lead:
            given.wait = Wait("rate", _whose_slot(binding))
        is_near = start <= now + ask.lead + LOOKAHEAD
        end = max(start, now) + (count - 1) * given.spacing + GRACE
        for limit, calendar in paced:
            slot = Slot(begins, begins + count * limit.spacing)
            if is_near:
                calendar.batches.append(Batch(end, count, self.owner))
            else:
                slot = slot._replace(pencilled_by=self.owner, rank=self.rank)
            calendar.book(slot, self.rank)
        if is_near:
            given.count, given.start, given.end = count, start, end
            return
        given.ask_at = min(start - ask.lead - LOOKAHEAD * 0.9, now + LONGEST_SILENCE)
        for holder in self.holders:
            holder.since = now  # its turn begins with its slot


def _first_common_gap(
    paced: list[tuple[Limit, Calendar]], count: int, since: float, rank: float, now: float
) -> tuple[float, Limit | None]:
    """With it comes the limit that put it off, if any did."""
    start = max(calendar.earliest(since, now) for _, calendar in paced)
    binding, tried = None, -inf
    while tried != start:
        tried = start
        for limit, calendar in paced:
            if (gap := calendar.first_gap(start, count * limit.spacing, rank)) > start:
                start, binding = gap, limit
    return start, binding


def _whose_turn(limit: Limit) -> str:
    if limit.in_flight:
        return f"its turn under {limit.whose} limit of {_calls(limit.in_flight)} at a time"
    return _whose_slot(limit)


def _whose_slot(limit: Limit) -> str:
    return f"its turn under {limit.whose} limit of {_calls(limit.rate)} a second"


def _calls(number: float | None) -> str:
    return "1 call" if number == 1 else f"{number:,.10g} calls"

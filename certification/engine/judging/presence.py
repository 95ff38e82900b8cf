"""Tells the service from a web server that has nothing at its address."""

from dataclasses import dataclass, field

from certification.engine.bindings.base import Answer, Binding, Outcome
from certification.engine.bindings.content_types import PAGE_TYPES, WHOLE_PAGE, content_type_of
from certification.engine.bindings.traces import SEARCHED_CHARACTERS, holds_stack_trace
from certification.engine.conversations.turns import Turn

NOT_SERVED = frozenset({404, 405})
NOTHING_SERVED = "Nothing seems to be served at this endpoint"


@dataclass
class Presence:
    is_rest: bool
    is_shown: bool
    misses: dict[str, Turn] = field(default_factory=dict)  # the first of each operation

    def note(self, turn: Turn, answer: Answer, binding: Binding) -> None:
        if turn.intent.flaw:  # any server may stumble over a broken message
            return
        if _is_web_page(turn) and not binding.gives_pages(turn.intent.operation):
            if answer.outcome is not Outcome.SUCCESS or answer.breach:
                self.misses.setdefault(turn.intent.operation.name, turn)
        elif self._is_the_services(answer):
            self.is_shown = True
        elif answer.status in NOT_SERVED:
            self.misses.setdefault(turn.intent.operation.name, turn)

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.misses) and not self.is_shown

    @property
    def may_lack_values(self) -> bool:
        """In REST, 404 is also the right answer to an id that the service does not know."""
        return self.is_rest and all(
            turn.response.status == 404
            and any(each.required for each in turn.intent.operation.request.fields.values())
            for turn in self.misses.values()
        )

    def _is_the_services(self, answer: Answer) -> bool:
        """A web server has error pages of its own, as for too long an address, but no faults."""
        if answer.outcome is Outcome.REFUSAL:
            return not (self.is_rest and answer.status in NOT_SERVED)
        return answer.outcome is not Outcome.BARRIER and not 400 <= answer.status < 500


def _is_web_page(turn: Turn) -> bool:
    """Many sites give their front page, or one for signing in, at any address."""
    response = turn.response
    if not 200 <= response.status < 300:
        return False
    if turn.request.method == "HEAD":
        return content_type_of(response.content_type).media_type in PAGE_TYPES
    text = response.body[:SEARCHED_CHARACTERS].decode("utf-8-sig", "replace")
    return bool(WHOLE_PAGE.match(text)) and not holds_stack_trace(text)

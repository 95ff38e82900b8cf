"""The stand-in for one dependency. It opens no socket, so anything can host it."""

import logging
import secrets
from dataclasses import replace
from threading import Lock
from time import monotonic, sleep
from urllib.parse import urlsplit

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.bindings.choice import bind, serving_of
from certification.engine.bindings.serving import (
    DROPPED,
    MOST_BYTES,
    WSDL_QUERY,
    Heard,
    Incoming,
    Reply,
    in_plain_text,
    too_large,
)
from certification.engine.conversations.turns import Injected, outcome_text
from certification.engine.mock.behaviour import CannotAnswer, RightBehaviour
from certification.engine.mock.stand_in import Mock, refusal_of_invalid
from certification.engine.proxy import faults, strays
from certification.engine.proxy.dependency import Dependency
from certification.engine.proxy.evidence import relayed, response_of
from certification.engine.proxy.ledger import Ledger
from certification.engine.proxy.legality import Hearing, cookies_set, hear, values_of
from certification.engine.proxy.made_up_values import flaws_of
from certification.engine.proxy.mock_values import invented
from certification.engine.proxy.safety import is_harmless
from certification.engine.proxy.watch import Hop, Watch, Window
from certification.engine.results import Source
from registry.descriptions.expressions.nodes import Reference
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.specification import read_specification
from registry.descriptions.values.paths import Path, value_at
from registry.descriptions.values.shapes import Value
from registry.descriptions.values.validity import written

PATIENCE = 0.5  # after so many seconds, the caller may have stopped waiting
MOST_MEMORIES = 5_000
UNKNOWN_PARAMETER = "1"
PRIVATE = {
    "order": "it is out of order",
    "content": "it is not valid",
    "operation": "it is unknown",
}

logger = logging.getLogger(__name__)


class Proxy:
    """Safe to share between threads. Raises `SpecificationError` for files that it cannot use."""

    def __init__(self, dependency: Dependency, watch: Watch) -> None:
        self.dependency, self.name, self._watch = dependency, dependency.name, watch
        self._specification = specification = read_specification(dependency.bundle)
        self._is_soap = specification.interface.kind == "wsdl"
        self._params = dict.fromkeys(specification.params, UNKNOWN_PARAMETER)
        self._serving = serving_of(specification.interface)
        self._binding = bind(specification.interface, dependency.address)
        self._conduct = RightBehaviour(
            specification, self._params, invent=lambda shape: invented(shape, watch.style)
        )
        self._documents = Mock(
            specification, self._params, bundle=dependency.bundle, address=dependency.address
        )
        self._ledgers = [
            Ledger(each, dependency.recalled, dependency.forward is not None)
            for each in self._conduct.conversations
        ]
        self._lock = Lock()
        names = (self.name, specification.name)
        watch.aliases[self.name] = dependency.aliases | {each.casefold() for each in names}

    def respond(self, request: Incoming) -> Reply:
        """Blocks while a call is forwarded or delayed."""
        if len(request.body) > MOST_BYTES:
            return too_large()
        window = self._watch.window
        try:
            return self._respond(request, window)
        except Exception:  # a fault of ours must not look like the service's
            logger.exception("The proxy for %r failed.", self.name)
            reply = in_plain_text(502, trouble := f"Audition's proxy for {self.name} failed")
            return self._record(Hearing(request, window), reply, None, "mock", trouble)

    def _respond(self, request: Incoming, window: Window | None) -> Reply:
        with self._lock:
            heard = self._serving.read(request)
            if isinstance(heard, Reply):
                return self._stray(request, heard, window)
            self._learn_params(heard)
            flaws = flaws_of(heard, self._binding) if heard.breach else {}
            if is_made_up := self._is_made_up(heard, window, flaws):
                heard = heard._replace(breach="")
            hearing = hear(request, heard, window, self._ledgers)
            hearing.is_made_up = is_made_up
            if hearing.breach:
                return self._refuse(hearing, heard)
            for entry in hearing.entries:
                entry.ledger.send(entry)
            injected = self._injected(window, heard)
            if injected and (reply := self._instead(hearing, heard, injected)):
                return reply
        return self._carry_out(hearing, heard, injected)

    def memories(self) -> list[str]:
        with self._lock:
            fresh = [each for ledger in self._ledgers for each in ledger.memories()]
        # A caller that keeps a token for long was most likely given it early.
        kept = dict.fromkeys([*fresh[: MOST_MEMORIES // 2], *self.dependency.recalled])
        return list(kept)[:MOST_MEMORIES]

    def _stray(self, request: Incoming, reply: Reply, window: Window | None) -> Reply:
        """A request for no operation. To ask for the WSDL, or whether anyone is there, is fine."""
        path, _, query = request.target.partition("?")
        hearing = Hearing(request, window)
        if request.method == "GET" and self._is_soap and WSDL_QUERY.fullmatch(query):
            if not self.dependency.is_private:
                return self._documents.respond(*request)
            reply = in_plain_text(404, trouble := f"{self.name} keeps its WSDL private")
            return self._record(hearing, reply, None, "refused", trouble=trouble)
        is_glance = request.method == "GET" and (self._is_soap or path in ("", "/"))
        if is_glance or request.method in ("HEAD", "OPTIONS"):
            return reply
        if strays.is_pulse(request):
            return in_plain_text(200, "The proxy is up.")
        if wanted := strays.unserved(request):
            trouble = f"The service asked the proxy of {self.name} for {wanted}, which it has not"
            advice = "Let it use the real address for that"
            return self._record(hearing, reply, None, "refused", trouble=f"{trouble}. {advice}")
        hearing.breach, hearing.kind = "the call is for none of its operations", "operation"
        if self.dependency.is_private:
            reply = in_plain_text(reply.status, "No operation takes this call.")
        return self._record(hearing, reply, None, "refused")

    def _is_made_up(self, heard: Heard, window: Window | None, flaws: dict[Path, Value]) -> bool:
        """Whether a mock is behind the wrong values. Other numbers will show whose fault one is."""
        made_up_values, figures = (
            self._watch.made_up_values,
            window.episode.figures if window else set(),
        )
        name = heard.responder.operation.name
        if not (
            flaws and all(made_up_values.explains(name, *each, figures) for each in flaws.items())
        ):
            return False
        self._watch.style += made_up_values.wants_other_numbers(flaws)
        return True

    def _learn_params(self, heard: Heard) -> None:
        """The caller has its own account with the dependency, and says which in its calls."""
        for protocol in self._specification.protocols if self._params else ():
            for path, node in protocol.inputs.items():
                is_param = isinstance(node, Reference) and node.root == "params"
                if is_param and (value := value_at(heard.inputs, path)) is not None:
                    self._params[str(next(iter(node.references)).path[0])] = written(value)

    def _refuse(self, hearing: Hearing, heard: Heard) -> Reply:
        responder = heard.responder
        if self.dependency.is_private:
            hearing.breach = f"{responder.operation.name}, since {PRIVATE[hearing.kind]}"
        refusal = refusal_of_invalid(heard._replace(breach=hearing.breach))
        reply = responder.write(refusal.form, refusal.result, refusal.reason)
        if hearing.kind == "order":
            guarded = hearing.entries[0].ledger.guarded_values(hearing.entries[0])
            hearing.is_excused |= self._is_made_up(heard, hearing.window, guarded)
            reply = faults.declared_fault(responder, ANY_FAULT, f"{hearing.breach}.") or reply
        # What the proxy itself made up, the caller may pass on.
        is_echo = hearing.kind == "content" or any(each.stranger for each in hearing.entries)
        hearing.is_excused |= self._watch.has_misled and is_echo
        return self._record(hearing, reply, None, "refused")

    def _injected(self, window: Window | None, heard: Heard) -> Injected | None:
        operation = heard.responder.operation
        self._watch.faults[self.name, operation.name] = operation.faults
        injected = window.injected if window else None
        is_meant = injected and (injected.dependency, injected.operation) == (
            self.name,
            operation.name,
        )
        return injected if is_meant else None

    def _instead(self, hearing: Hearing, heard: Heard, injected: Injected) -> Reply | None:
        """For the faults that keep a call from arriving."""
        reply = DROPPED if injected.kind == "failure" else None
        if injected.fault and (reply := faults.declared_fault(heard.responder, injected.fault)):
            for entry in hearing.entries:
                entry.ledger.refuse_on_purpose(entry, injected.fault)
        return reply and self._strike(hearing, reply, injected)

    def _strike(self, hearing: Hearing, reply: Reply, injected: Injected) -> Reply:
        assert hearing.window
        hearing.window.injected = None
        self._watch.has_injected = True
        self._watch.has_misled |= injected.kind == "wrong-data"
        return self._record(hearing, reply, None, "injected", outcome=injected.effect)

    def _carry_out(self, hearing: Hearing, heard: Heard, injected: Injected | None) -> Reply:
        began, window = monotonic(), hearing.window
        source: Source = "forwarded" if self._may_forward(hearing, heard) else "mock"
        reply = self._forwarded(hearing) if source == "forwarded" else self._mocked(hearing, heard)
        seconds = monotonic() - began
        with self._lock:
            if isinstance(reply, str):
                trouble, reply = f"{self.name} gave no answer: {reply}", in_plain_text(502, reply)
                return self._record(hearing, reply, None, source, trouble=trouble, seconds=seconds)
            answer = self._binding.decode(heard.responder.operation, response_of(reply))
            spoiled = injected and faults.spoiled(injected.kind, heard.responder, reply, answer)
            is_heard = not spoiled and seconds < PATIENCE and window is self._watch.window
            trouble, is_unsure = self._settle(hearing, reply, answer, is_heard)
            if trouble or not (injected and spoiled):
                return self._record(
                    hearing, reply, answer, source, trouble, seconds, is_unsure=is_unsure
                )
            self._strike(hearing, spoiled, injected)
        sleep(injected.seconds)
        return spoiled

    def _may_forward(self, hearing: Hearing, heard: Heard) -> bool:
        """The real dependency knows nothing of what its mock has said."""
        dependency, window = self.dependency, hearing.window
        if dependency.forward is None or hearing.is_made_up:
            return False
        if dependency.takes_side_effects:
            return True
        if window and not window.episode.invented.isdisjoint(values_of(heard.inputs)):
            return False
        is_mocked = any(each.account.is_mocked for each in hearing.entries)
        return not is_mocked and is_harmless(heard, hearing.request)

    def _forwarded(self, hearing: Hearing) -> Reply | str:
        assert self.dependency.forward
        request = hearing.request._replace(target="") if self._is_soap else hearing.request
        awaited = hearing.window.awaited if hearing.window else []
        awaited.append(self.name)
        try:
            return self.dependency.forward(request)
        finally:
            awaited.remove(self.name)

    def _mocked(self, hearing: Hearing, heard: Heard) -> Reply | str:
        with self._lock:
            for entry in hearing.entries:
                entry.ledger.hand_to_mock(entry)
            try:
                reaction = self._conduct(heard, monotonic())
            except CannotAnswer as error:
                return "its mock found none" + ("" if self.dependency.is_private else f": {error}")
            figures = self._watch.made_up_values.note(reaction.result)
            if hearing.window:
                hearing.window.episode.figures |= figures
                made_up = values_of(reaction.result) - values_of(heard.inputs)
                hearing.window.episode.invented |= made_up
            reason = "" if self.dependency.is_private else reaction.reason
            reply = heard.responder.write(reaction.form, reaction.result, reason)
        # Where no token separates conversations, a cookie may, and the real one would set it.
        is_tokenless = any(not each.ledger.kept.paths for each in hearing.entries)
        if is_tokenless and "cookie" not in hearing.request.headers:
            path = urlsplit(self.dependency.address).path
            reply.headers.append(("Set-Cookie", f"mock={secrets.token_hex(8)}; Path={path}"))
        return reply

    def _settle(
        self, hearing: Hearing, reply: Reply, answer: Answer, is_heard: bool
    ) -> tuple[str, bool]:
        """How the dependency misbehaved, and whether no protocol vouches for its refusal."""
        assert hearing.heard
        name, entries = hearing.heard.responder.operation.name, hearing.entries
        said = f"{self.name} answered {name} with"
        if answer.outcome in (Outcome.BARRIER, Outcome.UNGRACEFUL):
            return f"{said} {outcome_text(response_of(reply), answer)}", True
        if answer.breach or answer.unchecked:
            for each in entries:
                each.ledger.lose_track(each)
            return f"{said} a message that is not valid against its interface", True
        for ledger in self._ledgers if not entries else ():
            ledger.overhear(answer.result)
        cookies = cookies_set(reply.headers)
        fits = [each.ledger.settle(each, answer, cookies, is_heard) for each in entries]
        if answer.outcome is Outcome.REFUSAL:
            return "", not (any(fits) and hearing.is_legal)
        is_wrong = entries and hearing.is_legal and not any(fits)
        return (f"{said} a message that breaks its protocol" if is_wrong else ""), False

    def _record(
        self,
        hearing: Hearing,
        reply: Reply,
        answer: Answer | None,
        source: Source,
        trouble: str = "",
        seconds: float = 0,
        *,
        is_unsure: bool = True,
        outcome: str = "",
    ) -> Reply:
        response = response_of(reply, seconds)
        told = relayed(self.name, hearing.request, hearing.heard, response, answer, source)
        breach = "" if hearing.is_excused else hearing.breach
        outcome = outcome or ("refused" if source == "refused" else told.outcome)
        detail = f"{self.name} {told.operation} {hearing.kind}" if breach else ""
        told = replace(told, breach=breach, outcome=outcome)
        hop = Hop(told, detail, trouble.rstrip("."), is_unsure or source == "mock")
        if hearing.window:
            hearing.window.hops.append(hop)
        if hearing.window is None or hearing.window is not self._watch.window:
            self._watch.note_untied(hop)
        return reply

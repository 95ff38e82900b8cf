"""An adapter as an endpoint: it speaks the required interface, and calls the candidate."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from http.cookies import CookieError, SimpleCookie

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.bindings.serving import Heard, Reply
from certification.engine.conversations.conversation import Conversation
from certification.engine.conversations.endings import Over, Spent
from certification.engine.conversations.turns import Intent, Turn, outcome_of
from certification.engine.mock.behaviour import CannotAnswer, Reaction
from certification.engine.mock.stand_in import Mock, refusal
from certification.engine.options import Options
from certification.engine.running.budget import Budget
from certification.engine.running.errand import Errand, Task
from certification.engine.selection.adapted import adapted_stage
from certification.engine.selection.wrappers import Wrapper
from certification.engine.solving.composer import Manner
from portal.network.client import Line
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import with_leaves
from registry.descriptions.values.shapes import Value

COOKIE = "audition-adapter"
MOST_CALLERS = 200


class Relay(Mock):
    """Hosted like a mock, and one call at a time. `close` it when done.

    The candidate's cookies stay here, apart for each caller, who gets a cookie of the adapter's.
    """

    title = "adapter"

    def __init__(
        self,
        required: Specification,
        candidate: Interface,
        wrapper: Wrapper,
        options: Options,
        *,
        bundle: Bundle | None = None,
        address: str = "",
    ) -> None:
        bare = replace(required, protocols=[], suites=[], params={})
        super().__init__(bare, {}, bundle=bundle, address=address, behaviour=self._relayed)
        self.stage, _ = adapted_stage(bare, candidate, wrapper, options)
        self._lines: OrderedDict[str, Line] = OrderedDict()
        self._spare = self._line = self.stage.client.line()
        self._turn_lock = threading.Lock()

    def close(self) -> None:
        self.stage.scheduler.close()

    def respond(self, method: str, target: str, headers: Mapping[str, str], body: bytes) -> Reply:
        with self._turn_lock:
            key = _caller(headers)
            self._line = self._lines.get(key, self._spare)
            reply = super().respond(method, target, headers, body)
            if key in self._lines:
                self._lines.move_to_end(key)
            elif self._line.has_cookies():
                reply.headers.append(("Set-Cookie", f"{COOKIE}={self._enrolled()}; HttpOnly"))
            return reply

    def _enrolled(self) -> str:
        key = secrets.token_urlsafe(16)
        self._lines[key] = self._line
        is_full = len(self._lines) > MOST_CALLERS
        self._spare = self._lines.popitem(last=False)[1] if is_full else self.stage.client.line()
        self._spare.forget_cookies()
        return key

    def _relayed(self, heard: Heard, _now: float) -> Reaction:
        answer, responder = self._answer(heard), heard.responder
        masked = self.stage.signer.masked_text
        if answer.outcome is Outcome.SUCCESS:
            forms = responder.forms(None)
            form = next((each for each in forms if each.status == answer.status), forms[0])
            return Reaction(form, _without_secrets(answer.result, masked))
        declared = (each for each in answer.faults if each in responder.operation.faults)
        form, reason = responder.forms(next(declared, ANY_FAULT))[0], masked(answer.summary)
        return refusal(form, reason)

    def _answer(self, heard: Heard) -> Answer:
        stage, name = self.stage, heard.responder.operation.name
        operation = stage.operations.get(name, heard.responder.operation)
        if obstacle := stage.repertoire.obstacle(operation):
            raise CannotAnswer(f"{name} is not passed on, since {obstacle}")
        # Unlike a run, an adapter outlives the times when its service is down.
        stage.halted, stage.setbacks_in_a_row = "", 0
        turns: list[Turn] = []
        script = partial(self._call, Intent(operation, heard.inputs), turns)
        task = Task("Relaying", script, Manner(stage.random()), 1)
        for _ in stage.scheduler.run(Budget(stage).beyond([task])):
            pass
        answer = turns[0].answer if turns else None
        if answer and answer.outcome in (Outcome.SUCCESS, Outcome.REFUSAL):
            if not (answer.breach or answer.unchecked):
                return answer
            cause = f"the service's answer cannot be used: {answer.breach or answer.unchecked}"
        else:
            cause = outcome_of(turns[0]) if turns else stage.halted or "no further call is allowed"
        raise CannotAnswer(stage.signer.masked_text(cause).rstrip("."))

    async def _call(self, intent: Intent, turns: list[Turn], errand: Errand) -> None:
        errand.purse.kept = []
        conversation = Conversation(self.stage, self._line, errand.purse)
        request = self.stage.binding.encode(intent.operation, intent.inputs)
        with suppress(Over, Spent):
            await conversation.exchange(intent, request, frozenset())
        turns += conversation.turns


def _caller(headers: Mapping[str, str]) -> str:
    cookies = SimpleCookie()
    with suppress(CookieError):
        cookies.load(next((v for name, v in headers.items() if name.lower() == "cookie"), ""))
    return cookies[COOKIE].value if COOKIE in cookies else ""


def _without_secrets(value: Value, masked: Callable[[str], str]) -> Value:
    """A service may echo its credentials, which are not the caller's."""
    return with_leaves(value, lambda leaf: masked(leaf) if isinstance(leaf, str) else leaf)

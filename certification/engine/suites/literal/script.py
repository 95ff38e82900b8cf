"""Plays a case that is more than plain calls: written-out requests, checks, waits and jumps."""

import json
import re
from time import monotonic
from typing import NoReturn

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.bindings.content_types import codec_of, content_type_of
from certification.engine.bindings.soap.mime import unpacked
from certification.engine.conversations.conversation import Conversation
from certification.engine.conversations.dialogue import Dialogue
from certification.engine.conversations.tracker import fault_fits
from certification.engine.conversations.turns import Intent
from certification.engine.judging.charge import Charge
from certification.engine.suites.cue import Cue
from certification.engine.suites.literal.checks import failure
from certification.engine.suites.literal.filling import Filler
from certification.engine.suites.literal.messages import Written, write
from portal.network.messages import Response
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.model.suite import Case, Jump, Label, Let, Step, Wait

MOST_LOOPS = 100
OTHER_VERSION = (
    "this step was written for the other version of SOAP, whose faults differ."
    " Choose a binding of that version."
)
XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")


class ScriptPlayer:
    def __init__(
        self, conversation: Conversation, case: Case, cues: list[Cue], follower: Dialogue | None
    ) -> None:
        self.conversation, self.case, self.follower = conversation, case, follower
        self.stage = stage = conversation.stage
        self.cues = {cue.step: cue for cue in cues}
        self.scope = Scope(dict(case.variables), {**case.secrets, **stage.options.params})
        self.filler = Filler(self.scope)
        self._waited = 0.0

    async def play(self) -> None:
        variables = self.scope.variables
        given = self.stage.given
        for name in self.case.takes:
            if name not in given:  # a later attempt may find it there
                reason = f"it takes '{name}', which no case before it gave"
                self.stage.coverage.items[self.case].reason = reason
                self.conversation.end()
            variables[name] = given[name]
        await self._follow_script()
        if not self.conversation.turns:
            self._give_up("it jumps past all of its calls")
        given.update({name: variables[name] for name in self.case.gives if name in variables})

    async def _follow_script(self) -> None:
        script, position, loops = self.case.script, 0, 0
        labels = {each.name: at for at, each in enumerate(script) if isinstance(each, Label)}
        while position < len(script):
            action, position = script[position], position + 1
            try:
                match action:
                    case Step():
                        await self._call(self.cues[action])
                    case Wait():
                        await self._wait(action.seconds)
                    case Let():
                        self._let(action)
                    case Jump() if self.filler.fill(action.when).strip() == "true":
                        loops += labels[action.label] < position
                        position = labels[action.label]
            except Undefined as error:
                self._give_up(f"{action.place}: {error}")
            if loops > MOST_LOOPS:
                self._give_up(f"{action.place}: it went back {MOST_LOOPS} times, and did not end")

    async def _wait(self, seconds: float) -> None:
        self._waited += seconds
        if self._waited > self.stage.patience:
            raise Undefined(f"a case may wait for {self.stage.patience:g} s in all")
        await self.conversation.wait_until(monotonic() + seconds)

    def _let(self, let: Let) -> None:
        for name, template in let.values.items():
            if (value := self.filler.fill(template)) or let.if_empty == "set":
                self.scope.variables[name] = value
            elif let.if_empty == "stop":
                raise Undefined(f"nothing was found for '{name}'")

    async def _call(self, cue: Cue) -> None:
        conversation, step, scope = self.conversation, cue.step, self.scope
        if not self.case.cookies:
            conversation.line.forget_cookies()
        if step.send:
            written = write(self.stage, cue.operation, step.send, self.filler)
            intent = Intent(cue.operation, written.inputs)
        else:
            intent, request = cue.call(scope)
            written = Written(request, intent.inputs, "")
        answer = await cue.speak(conversation, intent, written.request, scope, self.follower)
        texts = (
            (written.request.body or b"").decode(errors="replace"),
            _text_of(conversation.turns[-1].response),
        )
        sent, body = (each.replace(*written.respelt) if written.respelt else each for each in texts)
        if step.name:
            scope.variables |= {f"{step.name}.Request": sent, f"{step.name}.Response": body}
        self._judge(cue, written, answer, body)

    def _judge(self, cue: Cue, written: Written, answer: Answer, body: str) -> None:
        conversation, step = self.conversation, cue.step
        if answer.outcome is Outcome.REFUSAL:
            conversation.note_setback()
        if not (step.may_fault or fault_fits(step.fault, answer)):
            self._excuse(step, answer, written.breach)
            cue.accuse_of_outcome(conversation, self.scope, answer)
        for number, check in enumerate(step.checks, 1):
            if facts := failure(check, self.filler, answer.status, body):
                self._excuse(step, answer, written.breach)
                if written.respelt and answer.outcome is Outcome.REFUSAL:
                    self._doubt(f"{step.place}: {OTHER_VERSION}")
                where = cue.where(conversation) + (f", check '{check.name}'" if check.name else "")
                message = f"{step.call} gave a wrong answer {where}: {facts}."
                detail = f"{step.place} {self.case.name} {step.name} {number}"
                charge = Charge("expectation", message, detail, f"but {facts}")
                wanted = f"{'not ' * check.negated}{check.test} {check.value}"
                cue.accuse(conversation, charge, check.path or "answer", wanted, facts)
        cue.judge(conversation, self.scope)

    def _excuse(self, step: Step, answer: Answer, breach: str) -> None:
        """A failure that the request itself may have caused is no charge against the service."""
        meant = step.fault or any(status >= "400" for status in step.statuses)
        if breach and answer.outcome is Outcome.REFUSAL and not meant:
            message = f"{step.place}: this step's request breaks the schema: {breach}."
            self._doubt(message)
        if name := self.filler.escaped_markup:
            self._doubt(
                f"{step.place}: this step failed, but '{name}' looks like XML and was sent as text."
                " Write that XML into the request itself."
            )

    def _doubt(self, message: str) -> NoReturn:
        self.stage.coverage.items[self.case].give_up("one of its steps could not be judged")
        self.conversation.doubt(message)

    def _give_up(self, reason: str) -> NoReturn:
        self.stage.coverage.items[self.case].give_up(reason)
        self.conversation.end()


def _text_of(response: Response) -> str:
    """Of a SOAP message with attachments, the envelope."""
    kind, content = content_type_of(response.content_type), response.body
    if kind.media_type == "multipart/related" and (
        parts := unpacked(response.content_type, content)
    ):
        kind, content = content_type_of(parts[0].content_type), parts[0].content
    declared = XML_ENCODING.match(content)
    charset = kind.charset or (declared[1].decode() if declared else json.detect_encoding(content))
    return content.decode(codec_of(charset) or "utf-8", "replace").removeprefix("\ufeff")

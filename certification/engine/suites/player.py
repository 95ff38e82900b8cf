"""Plays written steps: a suite's case, or a protocol's setup."""

from certification.engine.conversations.conversation import Conversation
from certification.engine.conversations.dialogue import Dialogue
from certification.engine.conversations.tracker import fault_fits
from certification.engine.suites.cue import Cue
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.expressions.operators import Undefined


async def play(
    conversation: Conversation, cues: list[Cue], scope: Scope, follower: Dialogue | None = None
) -> None:
    """The `follower` keeps track of where the steps leave the service, and judges nothing."""
    if (case := conversation.case) and not case.is_plain:
        # It brings both bindings and both path languages, which plain suites should not wait for.
        from certification.engine.suites.literal.script import ScriptPlayer

        await ScriptPlayer(conversation, case, cues, follower).play()
        return
    for cue in cues:
        answer = await cue.speak(conversation, *cue.call(scope), scope, follower)
        try:
            if not fault_fits(cue.step.fault, answer):
                cue.accuse_of_outcome(conversation, scope, answer)
            cue.judge(conversation, scope)
        except Undefined as error:
            conversation.doubt(f"{cue.step.place}: this step cannot be decided: {error}.")

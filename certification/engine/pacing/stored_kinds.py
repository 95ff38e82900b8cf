"""The classes that a checkpoint may hold. Renaming one makes paused runs begin again."""

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.conversations.tracker import Position, Span
from certification.engine.conversations.turns import Flaw, Injected, Intent, Turn
from certification.engine.judging.charge import Charge, Demand, Needs
from certification.engine.judging.findings import Findings, Suspicion
from certification.engine.judging.presence import Presence
from certification.engine.pacing.bookmarks import Bookmarks
from certification.engine.proxy.dealings import Dealings
from certification.engine.results import Difference, Doubt, Exchange, Relayed, Step
from certification.engine.running.shared_state import SharedState
from certification.engine.verdicts.canned_answers import Sameness
from certification.engine.verdicts.coverage import Item, Tally
from portal.network.messages import Failure, Request, Response
from registry.descriptions.expressions.nodes import Apply, Constant, Earlier, Reference, Scope
from registry.descriptions.values.moments import Moment

KINDS: dict[str, type] = {
    each.__name__: each
    for each in (
        *(Findings, Suspicion, Charge, Demand, Needs, Difference, Doubt, Step, Exchange, Relayed),
        *(Item, Tally, Presence, Sameness, SharedState, Bookmarks, Dealings),
        *(Turn, Intent, Flaw, Injected, Position, Span),
        *(Request, Response, Failure, Answer, Outcome),
        *(Scope, Apply, Constant, Reference, Earlier, Moment),
    )
}

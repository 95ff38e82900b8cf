"""Whether a call is invalid only by values that a mock made up.

An interface is often looser about an answer than about the request that its values go into.
"""

from certification.engine.bindings.base import Binding
from certification.engine.bindings.serving import Heard
from certification.engine.identifiers.fields import scalars
from certification.engine.solving.composer import pinned
from certification.engine.values.valid import NoValue, simplest
from registry.descriptions.expressions.operators import is_number
from registry.descriptions.values.paths import Path, field_at, value_at
from registry.descriptions.values.shapes import Value
from registry.descriptions.values.validity import violation

MOST_KEPT = 50_000
MOST_TRIALS = 6


class MadeUpValues:
    """One for a run, since a value may go from one dependency to another, or to a later case."""

    def __init__(self) -> None:
        self._texts: set[str] = set()
        self._sightings: dict[tuple[str, Path, Value], frozenset[Value]] = {}
        self._callers_own: set[tuple[str, Path]] = set()
        self._trials = 0

    def note(self, result: Value) -> set[Value]:
        """Gives the numbers in a mock's answer."""
        found = dict(scalars(result))
        if len(self._texts) < MOST_KEPT:
            self._texts.update(found.values())
        return {each for path in found if is_number(each := value_at(result, path))}

    def explains(self, operation: str, path: Path, value: Value, figures: set[Value]) -> bool:
        """A number may be computed from `figures`, until it stays the same when they all change."""
        if not is_number(value):
            return value in self._texts
        if not figures or (operation, path) in self._callers_own:
            return False
        if self._sightings.setdefault((operation, path, value), frozenset(figures)) & figures:
            return True
        self._callers_own.add((operation, path))
        return False

    def wants_other_numbers(self, flaws: dict[Path, Value]) -> bool:
        is_wanted = self._trials < MOST_TRIALS and any(map(is_number, flaws.values()))
        self._trials += is_wanted
        return is_wanted


def flaws_of(heard: Heard, binding: Binding) -> dict[Path, Value]:
    """The values that make the call invalid, or none if anything else is wrong with it."""
    operation, flaws, mended = heard.responder.operation, {}, {}
    for path, _ in scalars(heard.inputs):
        field, value = field_at(operation.request, path), value_at(heard.inputs, path)
        if field and violation(field.shape, value):
            try:
                flaws[path], mended[path] = value, simplest(field.shape)
            except NoValue:
                return {}
    is_all = flaws and not binding.breach(
        operation, pinned(operation.request, heard.inputs, mended)
    )
    return flaws if is_all else {}

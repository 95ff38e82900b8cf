"""An interface with nothing to call can be inspected, but not auditioned."""

from registry.descriptions.model.interface import Interface
from registry.descriptions.problems import Place, Problem, SpecificationError

MOST_CAUSES_TOLD = 10


def uselessness(interface: Interface) -> Problem | None:
    operations = interface.operations.values()
    if not all(each.defect for each in operations):
        return None
    message = "no operation here can be called." if operations else "this has no operation to call."
    return Problem(Place(interface.file), message)


def require_usable(interface: Interface) -> None:
    """Raises `SpecificationError`, with the place of each cause, if no operation can be called."""
    if problem := uselessness(interface):
        defects = [each.defect for each in interface.operations.values() if each.defect]
        causes = list(dict.fromkeys([*defects, *interface.warnings]))
        raise SpecificationError(problem, *causes[:MOST_CAUSES_TOLD])

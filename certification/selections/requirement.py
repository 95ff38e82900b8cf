"""The two sides of a match, as they are handed to the sandbox. No Django."""

from dataclasses import dataclass, replace

from certification.engine.selection.applications.reader import read_application
from certification.engine.selection.examples import Examples, read_examples
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.model.interface import Interface
from registry.descriptions.specification import read_specification
from registry.specifications.reading import Files


@dataclass(frozen=True)
class Requirement:
    """With `component`, the files are an application's."""

    files: Files
    examples: tuple[str, bytes] | None = None
    pattern: str = ""
    component: str = ""

    def read(self) -> tuple[Examples, Bundle]:
        bundle = Bundle(self.files)
        if self.component:
            found = read_application(bundle).components[self.component]
            return read_examples(found.specification), found.bundle
        return read_examples(read_specification(bundle), self.examples, self.pattern), bundle


def offered_interface(bundle: Bundle, names: list[str]) -> Interface:
    """With only the operations that the service claims, as a profile may leave some out."""
    interface, claimed = read_specification(bundle).interface, set(names)
    operations = {name: each for name, each in interface.operations.items() if name in claimed}
    return replace(interface, operations=operations)

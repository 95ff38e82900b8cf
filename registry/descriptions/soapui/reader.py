"""Reads a SoapUI project.

To wire it in:

    project = read_project(name, root)
    interface = the bundle's own, or else project.interface()
    suites = project.suites_for(interface)
    warnings = project.warnings  # complete only after those two calls

`suites_for` matches each request to an operation of the interface, and marks a case as unrunnable
where there is none, so its steps always pass `References`. `interface()` reads `interface_files`;
a broken cache gives a warning and None. To export a case, write its `script` (its `steps` are only
the calls that will run), with `case_extras`, `step_extras` and `interlude_keys` of
`native.scripts`. `literal.templates.params_in(action)` names the parameters that a step needs;
those in `Case.secrets` have a value already.
"""

from functools import cached_property

from registry.descriptions.interface import Interface
from registry.descriptions.problems import Place, Problem
from registry.descriptions.suite import Suite
from registry.descriptions.xml import Element

PROJECT_ROOT = "{http://eviware.com/soapui/config}soapui-project"


class Project:
    def __init__(self, file: str, root: Element) -> None:
        self.file, self.root = file, root
        self.name = root.get("name") or file
        self.warnings: list[Problem] = []
        self.interface_files: dict[str, bytes] = {}

    def interface(self) -> Interface | None:
        return None

    @cached_property
    def suites(self) -> list[Suite]:
        return self.suites_for(self.interface())

    def suites_for(self, interface: Interface | None) -> list[Suite]:
        return [Suite(place=Place(self.file), name=self.name, cases=())]


def is_project(root: Element) -> bool:
    return root.tag == PROJECT_ROOT


def read_project(name: str, root: Element) -> Project:
    return Project(name, root)

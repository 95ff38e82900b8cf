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

from typing import TYPE_CHECKING

from registry.descriptions.xml import Element

if TYPE_CHECKING:
    from registry.descriptions.soapui.project import Project

PROJECT_ROOT = "{http://eviware.com/soapui/config}soapui-project"


def is_project(root: Element) -> bool:
    return root.tag == PROJECT_ROOT


def read_project(name: str, root: Element) -> "Project":
    # Both interface readers and both path languages come with it, which is slow.
    from registry.descriptions.soapui.project import Project

    return Project(name, root)

"""Reads a SoapUI project.

`Project.interface()` serves where the bundle has no interface of its own. `suites_for(interface)`
matches each request to an operation, and marks a case as unrunnable where there is none. The
project's `warnings` are complete after those two calls.
"""

from typing import TYPE_CHECKING

from registry.descriptions.files.xml import Element

if TYPE_CHECKING:
    from registry.descriptions.formats.soapui.project import Project

PROJECT_ROOT = "{http://eviware.com/soapui/config}soapui-project"


def is_project(root: Element) -> bool:
    return root.tag == PROJECT_ROOT


def read_project(name: str, root: Element) -> "Project":
    # Both interface readers and both path languages come with it, which is slow.
    from registry.descriptions.formats.soapui.project import Project

    return Project(name, root)

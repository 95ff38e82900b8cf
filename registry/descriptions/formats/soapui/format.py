"""Knows SoapUI projects."""

from registry.descriptions.formats.base import Contents, Format, xml_marks
from registry.descriptions.formats.given import GivenFile
from registry.descriptions.formats.soapui.reader import PROJECT_ROOT, read_project


class SoapUi(Format):
    marks = xml_marks("soapui-project")

    def take_xml(self, file: GivenFile, contents: Contents) -> bool:
        if is_taken := file.root_tag == PROJECT_ROOT:
            contents.projects.append(read_project(file.name, file.parsed()))
        return is_taken

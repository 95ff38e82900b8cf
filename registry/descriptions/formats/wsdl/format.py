"""Knows WSDL files, and the schemas that lie beside them."""

from registry.descriptions.formats.base import Contents, Format, xml_marks
from registry.descriptions.formats.given import GivenFile
from registry.descriptions.problems import Problem, SpecificationError

WSDL_ROOT = "{http://schemas.xmlsoap.org/wsdl/}definitions"
WSDL_2_ROOT = "{http://www.w3.org/ns/wsdl}description"
SCHEMA_ROOT = "{http://www.w3.org/2001/XMLSchema}schema"


class Wsdl(Format):
    suffixes = (".wsdl", ".xsd")
    marks = xml_marks("/wsdl/")

    def take_xml(self, file: GivenFile, contents: Contents) -> bool:
        tag, place = file.root_tag, file.root_place
        if tag == WSDL_ROOT:
            contents.wsdls.append(file.name)
        elif tag == WSDL_2_ROOT:
            contents.problems.append(Problem(place, "this is WSDL 2.0. Export it as WSDL 1.1."))
        elif tag != SCHEMA_ROOT and file.suffix == ".wsdl":
            raise SpecificationError.at(place, f"a WSDL starts with {WSDL_ROOT}, not {tag}.")
        return tag in (WSDL_ROOT, WSDL_2_ROOT, SCHEMA_ROOT)

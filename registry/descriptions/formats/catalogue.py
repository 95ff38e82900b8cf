"""The formats that a specification's files may have. The first that takes a file has it."""

from registry.descriptions.formats.base import Format
from registry.descriptions.formats.drawings.format import Drawings
from registry.descriptions.formats.facets.format import FacetSuites
from registry.descriptions.formats.native.format import Native
from registry.descriptions.formats.openapi.format import OpenApi
from registry.descriptions.formats.soapui.format import SoapUi
from registry.descriptions.formats.wsdl.format import Wsdl

FORMATS: list[Format] = [
    FacetSuites(),
    SoapUi(),
    Wsdl(),
    OpenApi(),
    Native(),
    Drawings(),
]

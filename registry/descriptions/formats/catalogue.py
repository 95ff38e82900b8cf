"""The formats that a specification's files may have. The first that takes a file has it."""

from registry.descriptions.drawings.format import Drawings
from registry.descriptions.facets.format import FacetSuites
from registry.descriptions.formats.base import Format
from registry.descriptions.native.format import Native
from registry.descriptions.openapi.format import OpenApi
from registry.descriptions.soapui.format import SoapUi
from registry.descriptions.wsdl.format import Wsdl

FORMATS: list[Format] = [
    FacetSuites(),
    SoapUi(),
    Wsdl(),
    OpenApi(),
    Native(),
    Drawings(),
]

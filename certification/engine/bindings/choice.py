"""Picks the binding that speaks an interface, as its caller or as its stand-in."""

from certification.engine.bindings.base import Binding
from certification.engine.bindings.serving import Serving
from certification.engine.options import OptionError
from registry.descriptions.model.interface import Interface


def bind(interface: Interface, endpoint: str, name: str | None = None) -> Binding:
    # Each binding brings libraries that the other's users should not wait for.
    if interface.kind == "wsdl":
        from certification.engine.bindings.soap.binding import SoapBinding

        return SoapBinding(interface, endpoint, name)
    from certification.engine.bindings.rest.binding import RestBinding

    if name:
        raise OptionError("An OpenAPI document has no bindings to choose from. Leave that out.")
    return RestBinding(interface, endpoint)


def serving_of(interface: Interface) -> Serving:
    if interface.kind == "wsdl":
        from certification.engine.bindings.soap.serving import SoapServing

        return SoapServing(interface)
    from certification.engine.bindings.rest.serving import RestServing

    return RestServing(interface)

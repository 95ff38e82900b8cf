"""A calculator whose names differ from those in `specifications/calculator-required`."""

import operator
from collections.abc import Callable

from portal.demo.examples.soap import SPECIFICATIONS, Element, Fields, Refusal, SoapService, text

SPELLINGS = {"inf": "INF", "-inf": "-INF", "nan": "NaN"}
LARGEST_LONG = 2**63 - 1


class Calculator(SoapService):
    schema_file = SPECIFICATIONS / "calculator" / "calculator-service.wsdl"
    namespace = "urn:audition:examples:calculator"
    operations = {name: name for name in ("add", "subtract", "multiply", "divide")}

    def add(self, request: Element) -> Fields:
        return _worked_out(operator.add, request)

    def subtract(self, request: Element) -> Fields:
        return _worked_out(operator.sub, request)

    def multiply(self, request: Element) -> Fields:
        return _worked_out(operator.mul, request)

    def divide(self, request: Element) -> Fields:
        if not (divisor := int(text(request, "divisor"))):
            raise Refusal("DivisionByZero", "Nothing can be divided by 0.")
        return {"quotient": min(int(text(request, "dividend")) // divisor, LARGEST_LONG)}


def _worked_out(work: Callable[[float, float], float], request: Element) -> Fields:
    result = repr(work(float(text(request, "a")), float(text(request, "b"))))
    return {"result": SPELLINGS.get(result, result)}

"""Writes an agreement as WSLA 1.0."""

from collections.abc import Iterable
from functools import reduce
from urllib.parse import urlencode

from lxml import etree
from lxml.builder import ElementMaker

from registry.descriptions.files import xml
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.agreements.elements import XSI_TYPE, name_of
from registry.descriptions.formats.agreements.meanings import Clause
from registry.descriptions.formats.agreements.model import (
    AT_LEAST,
    EVERY_CALL,
    Agreement,
    Objective,
)
from registry.descriptions.formats.agreements.wsla_metrics import DEFINED, OUR_METRIC
from registry.descriptions.wording import printable

WSLA = "http://www.ibm.com/wsla"
NAMESPACES = {None: WSLA, "xsi": xml.namespace_of(XSI_TYPE)}
E = ElementMaker(namespace=WSLA, nsmap=NAMESPACES)
OPERATORS = {"<": "Less", "<=": "LessEqual", ">": "Greater", ">=": "GreaterEqual", "=": "Equal"}
ALWAYS = ("1970-01-01T00:00:00Z", "9999-12-31T23:59:59Z")  # WSLA demands a period
MEASURED = {
    "response_time": ("ResponseTime", "seconds", "ResponseTime", "MeasurementURI"),
    "throughput": ("Throughput", "calls per second", "Gauge", "MeasurementURI"),
    "availability": ("Availability", "percent", "StatusRequest", "RequestURI"),
    "error_rate": ("ErrorRate", "percent", "Gauge", "MeasurementURI"),
}


def wsla(agreement: Agreement) -> bytes:
    return _Writer(agreement).document()


def kept(definitions: Iterable[Element], level: Element) -> Element:
    """An objective with the definitions that it needs, to be written again as it was."""
    holder = E.Kept(*definitions, level)
    for element in holder.iter():
        element.tag, element.tail = xml.qualified(WSLA, name_of(element)), None
        element.text = (element.text or "").strip() or None
        if (kind := element.get(XSI_TYPE)) is not None:
            element.set(XSI_TYPE, kind.rpartition(":")[2])
    etree.cleanup_namespaces(holder)
    return holder


def kept_clauses(name: str, clauses: list[Clause]) -> str:
    """The same for comparisons that came in another language."""
    definitions, parts = [], []
    for clause in clauses:
        quantity = printable(clause.names[0])
        attributes = {"name": quantity, "type": "double", "unit": printable(clause.unit)}
        definitions.append(E.SLAParameter(E.Metric(quantity), attributes))
        definitions.append(E.Metric(E.Source(), E.MeasurementDirectiveVariable(), attributes))
        parts.append(_expression(quantity, clause.operator, clause.value))
    expression = reduce(lambda one, other: E.Expression(E.And(one, other)), parts)
    level = E.ServiceLevelObjective(expression, name=printable(name))
    return etree.tostring(kept(definitions, level), encoding="unicode")


def _expression(parameter: str, operator: str, value: str) -> Element:
    kind = {XSI_TYPE: OPERATORS[operator]}
    return E.Expression(E.Predicate(E.SLAParameter(parameter), E.Value(value), kind))


class _Writer:
    def __init__(self, agreement: Agreement) -> None:
        self.agreement = agreement
        self.provider = printable(agreement.provider) or "Provider"
        self.subscriber = printable(agreement.subscriber) or "Subscriber"
        self.period = agreement.starts or ALWAYS[0], agreement.ends or ALWAYS[1]
        # By operation; the service's own are under "".
        self.definitions: dict[str, dict[tuple[str, str], Element]] = {"": {}}

    def document(self) -> bytes:
        objectives = enumerate(self.agreement.objectives, 1)
        levels = [self._level(each, number) for number, each in objectives]
        service = E.ServiceDefinition(*self._sorted(""), name="Service")
        service.extend(E.Operation(*self._sorted(n), name=n) for n in self.definitions if n)
        parties = E.Parties(
            E.ServiceProvider(name=self.provider), E.ServiceConsumer(name=self.subscriber)
        )
        root = E.SLA(parties, service, E.Obligations(*levels), name=printable(self.agreement.name))
        etree.cleanup_namespaces(root, top_nsmap=NAMESPACES, keep_ns_prefixes=["xsi"])
        return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)

    def _sorted(self, operation: str) -> list[Element]:
        return sorted(self.definitions[operation].values(), key=lambda e: DEFINED.index(name_of(e)))

    def _define(self, operation: str, *elements: Element) -> None:
        known = self.definitions.setdefault(printable(operation), {})
        for each in elements:
            known.setdefault((name_of(each), each.get("name", "")), each)

    def _level(self, objective: Objective, number: int) -> Element:
        if objective.wsla:
            return self._as_kept(objective)
        expression = (self._measured if objective.metric else self._stated)(objective, number)
        return self._completed(E.ServiceLevelObjective(expression, name=printable(objective.name)))

    def _completed(self, level: Element) -> Element:
        if level.find("{*}Obliged") is None:
            level.insert(0, E.Obliged(self.provider))
        if level.find("{*}Validity") is None:
            level.insert(1, E.Validity(*map(E, ("Start", "End"), map(printable, self.period))))
        if name_of(level[-1]) == "Expression":
            level.append(E.EvaluationEvent("NewValue"))
        return level

    def _as_kept(self, objective: Objective) -> Element:
        *definitions, level = xml.parse(objective.name, objective.wsla.encode())
        for source in (each for metric in definitions for each in metric.findall("{*}Source")):
            if not source.text:  # it came in another language, and WSLA may not tell why it is kept
                source.text = self.subscriber
                source.addnext(_uri(reason=objective.reason))
        self._define("", *(each for each in definitions if name_of(each) in DEFINED))
        return self._completed(level)

    def _stated(self, objective: Objective, number: int) -> Element:
        """Terms in prose become a flag that must be set."""
        attributes = {"name": f"Term{number}", "type": "boolean", "unit": ""}
        uri = _uri(reason=objective.reason, terms=objective.terms)
        metric = E.Metric(E.Source(self.subscriber), uri, E.MeasurementDirectiveVariable())
        metric.attrib.update(attributes)
        self._define("", E.SLAParameter(E.Metric(attributes["name"]), attributes), metric)
        return _expression(attributes["name"], "=", "1")

    def _measured(self, objective: Objective, number: int) -> Element:
        noun, unit, directive, address = MEASURED[objective.metric or ""]
        limit = f"{objective.limit * (100 if unit == 'percent' else 1):.12g}"
        operator = ">=" if objective.metric in AT_LEAST else "<="
        uri = _uri(case=objective.case, baseline=objective.baseline)
        reading = E.MeasurementDirective(E(address), {XSI_TYPE: directive}, resultType="double")
        raw, name = f"Each{noun}_{number}", f"{noun}_{number}"
        series = self._series(objective, raw, number)
        if not objective.percentile or (objective.percentile, operator) == (EVERY_CALL, "<="):
            kind = "Max" if objective.percentile else "Mean"
            function, own_unit = E.Function(series, {XSI_TYPE: kind}), unit
        else:
            kind = f"Percentage{'Less' if operator == '<=' else 'Greater'}ThanThreshold"
            function = E.Function(series, E.Value(E.FloatScalar(limit)), {XSI_TYPE: kind})
            operator, limit, own_unit = ">=", f"{objective.percentile:g}", "percent"
        function.set("resultType", "double")
        attributes = {"name": name, "type": "double", "unit": own_unit}
        self._define(
            objective.operation,
            E.SLAParameter(E.Metric(name), attributes),
            E.Metric(E.Source(self.subscriber), uri, function, attributes),
            E.Metric(E.Source(self.subscriber), reading, name=raw, type="double", unit=unit),
        )
        return _expression(name, operator, limit)

    def _series(self, objective: Objective, metric: str, number: int) -> Element:
        if not objective.window:
            return E.Function(E.Metric(metric), {XSI_TYPE: "QConstructor"}, resultType="Q")
        unit, size = ("Seconds", 1) if objective.window % 60 else ("Minutes", 60)
        name = f"Schedule_{number}"
        period = E.Period(*map(E, ("Start", "End"), map(printable, self.period)))
        self._define("", E.Schedule(period, E.Interval(E(unit, "1")), name=name))
        window = E.Window(str(round(objective.window / size)))
        kind = {XSI_TYPE: "TSConstructor"}
        return E.Function(E.Schedule(name), E.Metric(metric), window, kind, resultType="TS")


def _uri(**notes: object) -> Element:
    return E.MetricURI(OUR_METRIC + urlencode({key: each for key, each in notes.items() if each}))

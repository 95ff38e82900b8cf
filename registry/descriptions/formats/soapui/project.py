"""A SoapUI project: its suites, and the interface that it carries."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import Mapping, read_documents
from registry.descriptions.files.xml import Element, local, parse, tag_of
from registry.descriptions.formats.openapi.reader import read_openapi
from registry.descriptions.formats.soapui.cases import CaseReader
from registry.descriptions.formats.soapui.elements import (
    Unrunnable,
    child,
    children,
    enabled,
    name_of,
    text,
)
from registry.descriptions.formats.soapui.interfaces import cached_files, outline
from registry.descriptions.formats.soapui.linking import Linker, of_main_service
from registry.descriptions.formats.soapui.properties import Draft, Ledger, Properties
from registry.descriptions.formats.soapui.routes import Route, route_of
from registry.descriptions.formats.wsdl.reader import read_wsdl
from registry.descriptions.literal.templates import TemplateError
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.suite import Suite
from registry.descriptions.problems import Place, Problem, SpecificationError

OUTLINE_SUFFIX = ".openapi.json"


class Project:
    def __init__(self, file: str, root: Element) -> None:
        self.file, self.root = file, root
        self.name = name_of(root) or file
        self.warnings: list[Problem] = []
        if child(root, "encryptedContent") is not None:
            message = "this project is encrypted. Save it from SoapUI without a project password."
            raise SpecificationError.at(Place(file, root.sourceline), message)
        self._warn_of_what_is_unused()

    @cached_property
    def interface_files(self) -> dict[str, bytes]:
        """Of the service that most steps call, its root file first. Empty without a cache."""
        wsdls = [e for e in children(self.root, "interface") if e.get("type", "wsdl") == "wsdl"]
        named = Counter(text(child(step, "config"), "interface") for step in self._steps("request"))
        uses: Counter[str | None] = Counter()
        for each in wsdls:
            uses[each.get("definition")] += named[name_of(each)]
        routes = of_main_service(self._routes)
        if len(routes) > max(uses.values(), default=0):
            return {self.file + OUTLINE_SUFFIX: outline(self.name, routes)}
        most_used = [each for each in wsdls if uses[each.get("definition")] == max(uses.values())]
        return next(filter(None, map(cached_files, most_used)), {})

    def interface(self) -> Interface | None:
        """For a bundle that has none of its own."""
        return self._interface

    @cached_property
    def suites(self) -> list[Suite]:
        return self.suites_for(self._interface)

    def suites_for(self, interface: Interface | None) -> list[Suite]:
        ledger, linker = Ledger(self.root), Linker(self.root, interface, self._routes)
        suites = []
        for suite in ledger.suites:
            found = children(suite, "testCase")
            cases = tuple(CaseReader(self.file, ledger, linker).read(suite, each) for each in found)
            if cases:
                place = Place(self.file, suite.sourceline)
                suites.append(Suite(place=place, name=name_of(suite) or self.name, cases=cases))
            for case in cases:
                if case.unrunnable and not case.disabled:
                    message = f"the case '{case.name}' cannot be run: {case.unrunnable}."
                    self.warnings.append(Problem(case.place, message))
        return suites

    @cached_property
    def _interface(self) -> Interface | None:
        if not self.interface_files:
            self._warn("it holds no copy of its interface. Add the WSDL or OpenAPI document.")
            return None
        try:
            bundle = Bundle(self.interface_files.items())
            first = next(iter(bundle.files), "")
            if first.endswith(OUTLINE_SUFFIX):
                document = read_documents(first, bundle.files[first])[0]
                assert isinstance(document, Mapping)
                return read_openapi(bundle, first, document)
            if first and local(tag_of(parse(first, bundle.files[first]))) == "definitions":
                return read_wsdl(bundle, [first])
        except SpecificationError as error:
            self.warnings += error.problems
        self._warn("its copy of the interface cannot be used. Add the WSDL or OpenAPI document.")
        return None

    @cached_property
    def _routes(self) -> list[Route]:
        """A step whose route cannot be read is reported with its case."""
        ledger, routes = Ledger(self.root), []
        for suite in ledger.suites:
            for case in children(suite, "testCase"):
                properties = Properties(ledger, Draft(), suite, case)
                for step in enabled(properties.steps):
                    if step.get("type") in ("restrequest", "httprequest"):
                        with suppress(Unrunnable, TemplateError):
                            routes.append(route_of(step, properties))
        return routes

    def _steps(self, kind: str) -> Iterator[Element]:
        return (each for each in self.root.iter("{*}testStep") if each.get("type") == kind)

    def _warn_of_what_is_unused(self) -> None:
        root, suites = self.root, children(self.root, "testSuite")
        if any(text(each, "password") for each in root.iter("{*}credentials")):
            self._warn("its saved credentials are not used. Give the run its own.")
        last = [text(root, "afterRunScript"), *(text(each, "tearDownScript") for each in suites)]
        if any(each.strip() for each in last):
            self._warn("the teardown scripts of the project and its suites are not run.")
        if next(root.iter("{*}loadTest", "{*}securityTest"), None) is not None:
            self._warn("its load tests and security tests are left out.")

    def _warn(self, message: str) -> None:
        self.warnings.append(Problem(Place(self.file), message))

"""Reads examples from a table: a row for each, with its operation, inputs and expected answer."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from certification.engine.selection.signatures import leaves_of
from registry.descriptions.expressions.nodes import Constant, Node, Reference, apply
from registry.descriptions.files.documents import read_documents, text_of
from registry.descriptions.formats.native.entries import plain
from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.model.suite import Case, Step, Suite
from registry.descriptions.problems import Place, SpecificationError, did_you_mean
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import Path, field_at, parse_path
from registry.descriptions.values.shapes import Flag, Many, Number, Record, Shape, Value
from registry.descriptions.values.validity import violation
from registry.descriptions.wording import clipped

MOST_ROWS = 2_000
MOST_TITLE_ROWS = 10
DELIMITERS = ",;\t|"
OPERATION = ("operation", "call")
RESULT = ("result", "expected", "return", "output")
NOTES = ("note", "notes", "comment", "comments", "remark", "remarks", "description")
OWN = {"case": "case", "fault": "fault"} | dict.fromkeys(NOTES, "note")
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
GROUPED_BY_DOTS = re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+,\d*")
THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")


def read_table(name: str, content: bytes, interface: Interface) -> Suite:
    """Rows that follow one another under one name in the column `case` make one case."""
    cases: list[tuple[str, list[Step]]] = []
    for row in _rows(name, text_of(name, content)):
        step, title = row.step(interface), row.own.get("case", "")
        if title and cases and cases[-1][0] == title:
            cases[-1][1].append(step)
        else:
            cases.append((title, [step]))
    if not cases:
        raise SpecificationError.at(Place(name), "the table has no rows below its heading.")
    made = (
        Case(place=s[0].place, name=title or f"row {s[0].place.line}", script=tuple(s))
        for title, s in cases
    )
    return Suite(place=Place(name), name="Examples", cases=tuple(made))


def _rows(name: str, text: str) -> Iterator["_Row"]:
    for delimiter in DELIMITERS:
        lines = _lines(name, text, delimiter)
        headings = (cells for _, cells in islice(lines, MOST_TITLE_ROWS))
        heading = next((each for each in headings if each[1:] and _column_of_calls(each)), [])
        if column := _column_of_calls(heading):
            break
    else:
        message = "a row at the top must name the columns, and one of them 'operation'."
        raise SpecificationError.at(Place(name, 1), message)
    for number, (line, cells) in enumerate(lines):
        place = Place(name, line)
        if number == MOST_ROWS:
            raise SpecificationError.at(place, f"a table may have at most {MOST_ROWS:,} rows.")
        filled = [
            (t, c) for t, c in zip(chain(heading, [""] * len(cells)), cells, strict=False) if c
        ]
        if not all(title for title, _ in filled):
            message = f"a cell has no heading. Put a value that holds '{delimiter}' in quotes."
            raise SpecificationError.at(place, message)
        if len(dict(filled)) < len(filled):
            raise SpecificationError.at(place, "two columns have one heading. Rename one.")
        yield _Row(place, dict(filled), column, delimiter)


def _column_of_calls(heading: list[str]) -> str:
    return next((each for each in heading if each.casefold() in OPERATION), "")


def _lines(name: str, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            stripped = [each.strip() for each in cells]
            if any(stripped):
                yield reader.line_num, stripped
    except csv.Error as error:
        message = f"this is not a CSV table: {error}."
        raise SpecificationError.at(Place(name, reader.line_num), message) from error


class _Row:
    def __init__(self, place: Place, cells: dict[str, str], column: str, delimiter: str) -> None:
        self.place, self.delimiter, self.call = place, delimiter, cells.pop(column, "")
        self.cells = cells
        self.own: dict[str, str] = {}

    def step(self, interface: Interface) -> Step:
        operation = self._operation(interface)
        inputs: dict[Path, Node] = {}
        expect: list[Node] = []
        for title, cell in self.cells.items():
            messages = (operation.request, operation.response)
            if title.casefold() in OWN and not any(field_at(each, (title,)) for each in messages):
                self.own[OWN[title.casefold()]] = cell
                continue
            is_input, path, shape = self._column(operation, title)
            value = Constant(self._value(shape, title, cell))
            if is_input:
                inputs[path] = value
            else:
                expect.append(apply("=", Reference("result", path), value))
        fault = self.own.get("fault")
        if fault and expect:
            raise self._error("this row expects both a result and a fault. Leave one out.")
        return Step(
            place=self.place, call=operation.name, inputs=inputs, expect=tuple(expect), fault=fault
        )

    def _operation(self, interface: Interface) -> Operation:
        known = {name: each for name, each in interface.operations.items() if not each.defect}
        folded = {name.casefold(): each for name, each in known.items()}
        if found := known.get(self.call) or folded.get(self.call.casefold()):
            return found
        raise self._error(f"there is no operation '{self.call}'.{did_you_mean(self.call, known)}")

    def _column(self, operation: Operation, title: str) -> tuple[bool, Path, Shape]:
        """Whether it is an input, and its place in the message."""
        path = parse_path(title)
        head, rest = "".join(map(str, path[:1])).casefold(), path[1:]
        request, response = operation.request, operation.response
        readings: list[tuple[bool, Shape | None, Path]] = [(True, request, path)]
        readings += [(True, request, rest)] * (head == "input")
        readings += [(False, response, rest)] * (head in RESULT) + [(False, response, path)]
        for is_input, message, named in readings:
            found = _spelt(message, named, is_input)
            if found is not None and (field := field_at(message, found)):
                return is_input, found, field.shape
        names = [each.name for each in leaves_of(request)]
        names += [".".join(("result", *each.path)) for each in leaves_of(response)]
        hint = did_you_mean(title, names) or f" Its columns are {clipped(', '.join(names), 200)}."
        raise self._error(f"{operation.name} has no use for the column '{title}'.{hint}")

    def _value(self, shape: Shape, title: str, cell: str) -> Value:
        value: Value = cell
        if isinstance(shape, Many | Record) and cell.startswith(("[", "{")):
            try:
                value = plain(read_documents(self.place.file, cell.encode())[0])
            except SpecificationError as error:
                raise self._error(f"'{title}' is not JSON: {error.problems[0].message}") from error
        elif isinstance(shape, Number):
            value = self._number(shape, title, cell)
        elif isinstance(shape, Flag):
            value = cell.lower()
        value = typed(shape, "" if cell == '""' else value)
        if broken := violation(shape, value):
            raise self._error(f"'{clipped(cell, 60)}' does not fit '{title}': {broken}.")
        return value

    def _number(self, shape: Number, title: str, cell: str) -> str:
        """Where the comma marks decimals, spreadsheets part the cells with semicolons."""
        text = re.sub(r"\s", "", cell).replace("\N{MINUS SIGN}", "-")
        if GROUPED_BY_DOTS.fullmatch(text):
            return text.replace(".", "").replace(",", ".")
        if self.delimiter == ";" and THOUSANDS_OR_DECIMALS.fullmatch(text):
            remedy = "Write it with no point, or with a decimal comma."
            raise self._error(f"'{cell}' in '{title}' can be read two ways. {remedy}")
        if not GROUPED.fullmatch(text) or (self.delimiter == ";" and "." not in text):
            return text.replace(",", ".")
        if "." in text or text.count(",") > 1 or shape.fraction_digits == 0:
            return text.replace(",", "")
        raise self._error(f"'{cell}' in '{title}' can be read two ways. Write it with no comma.")

    def _error(self, message: str) -> SpecificationError:
        return SpecificationError.at(self.place, message)


def _spelt(message: Shape | None, path: Path, is_input: bool) -> Path | None:
    """A heading may differ in case, and need not name the field of a result that has only one."""
    leaves = [each.path for each in leaves_of(message)]
    if not path:
        return leaves[0] if len(leaves) == 1 and not is_input else None
    if field_at(message, path):
        return path
    folded = [str(each).casefold() for each in path]
    alike = [each for each in leaves if [p.casefold() for p in each[-len(path) :]] == folded]
    return alike[0] if len(alike) == 1 else None

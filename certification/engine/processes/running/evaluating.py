"""Evaluates a process's expressions with libxml2."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any
from weakref import WeakKeyDictionary

from lxml import etree

from certification.engine.processes.running.faults import Fault, standard
from certification.engine.processes.running.instance import Frame
from certification.engine.processes.running.overtime import watched
from certification.engine.processes.running.transforms import transform
from certification.engine.processes.running.trees import text_of
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.bpel.data import Expression, Kind, Link, Location
from registry.descriptions.formats.bpel.xpath import Syntax
from registry.descriptions.values.moments import SECONDS_IN_DAY, Moment, MomentKind
from registry.descriptions.values.shapes import Flag, Many, Number, Scalar

OWN = "urn:audition:xpath"
PREFIX = "audition.own"
TRUE = ("true", "1")
STAND_IN = "1"
LARGEST_COUNT = 2**32 - 1
DAYS_BEFORE_1970 = 719_162

_frame: ContextVar[Frame] = ContextVar("frame")
_compiled: WeakKeyDictionary[Syntax, etree.XPath] = WeakKeyDictionary()
_as_number = etree.XPath("number($value)")


def evaluate(
    frame: Frame, expression: Expression, context: Element | None = None, tree: Syntax | None = None
) -> Any:
    """A boolean, a number, text or a list of nodes. `tree` is a piece of the expression."""
    if expression.error:
        raise standard("subLanguageExecutionFault", expression.error)
    tree, token = tree or expression.tree, _frame.set(frame)
    try:
        if tree not in _compiled:
            _compiled[tree] = _Compiler().compile(tree, expression.namespaces)
        with watched(f"The expression '{expression.text}'"):
            return _compiled[tree](etree.Element("none") if context is None else context)
    except (etree.XPathError, ValueError) as error:
        reason = f"'{expression.text}' cannot be evaluated: {error}"
        raise standard("subLanguageExecutionFault", reason) from error
    finally:
        _frame.reset(token)


def holds(frame: Frame, condition: Expression) -> bool:
    value = evaluate(frame, condition)
    return bool(value) and value == value  # NaN is false


def number_of(value: object) -> float:
    if isinstance(value, bool | float):
        return float(value)
    return float(_as_number(etree.Element("none"), value=text_of(value)))


def count_of(frame: Frame, expression: Expression) -> int:
    number = number_of(evaluate(frame, expression))
    if not (0 <= number <= LARGEST_COUNT and number.is_integer()):
        raise _invalid(expression, text_of(number), "a whole number from 0 up")
    return int(number)


def seconds_of(frame: Frame, expression: Expression, is_deadline: bool = False) -> float:
    """The length of a duration, or a deadline in seconds since 1970."""
    text = text_of(evaluate(frame, expression)).strip()
    kind: MomentKind = ("dateTime" if "T" in text else "date") if is_deadline else "duration"
    watcher, wanted = frame.instance.around.watcher, "deadline" if is_deadline else "duration"
    try:
        position = float(Moment.parse(kind, text).position)
    except ValueError as error:
        watcher.timed(frame, expression, wanted, is_valid=False)
        raise _invalid(expression, text, f"a {wanted}") from error
    watcher.timed(frame, expression, wanted, is_valid=True)
    if kind == "date":
        position = (position - 1) * SECONDS_IN_DAY
    return position - DAYS_BEFORE_1970 * SECONDS_IN_DAY * is_deadline


def manifestation(kind: Kind) -> str:
    """What XPath sees of a variable: `nodes`, or for a simple type one of its own three."""
    shape = kind.shape
    if kind.element or not isinstance(shape, Scalar | Many):
        return "nodes"
    if isinstance(shape, Number):
        bounds = (shape.minimum, shape.maximum)
        is_small = all(each is not None and abs(each) <= LARGEST_COUNT for each in bounds)
        return "number" if shape.floating or is_small else "string"
    return "flag" if isinstance(shape, Flag) else "string"


def select(frame: Frame, location: Location) -> Any:
    element = frame.datum(location).element
    return evaluate(frame, location.query, element) if location.query else [element]


def _invalid(expression: Expression, text: str, wanted: str) -> Fault:
    return standard("invalidExpressionValue", f"{expression.text} is '{text}', not {wanted}")


def _read(frame: Frame, reference: Location | Link) -> Any:
    if isinstance(reference, Link):
        signal = frame[reference]
        return signal.is_set and signal.value
    found = select(frame, reference)
    if reference.query:
        if isinstance(found, list) and len(found) != 1:
            reason = f"'{reference.query.text}' selects {len(found)} nodes in {reference}"
            raise standard("selectionFailure", reason)
        return found
    return VIEWS[manifestation(reference.kind)](found)


VIEWS: dict[str, Callable[[Any], Any]] = {
    "nodes": list,
    "string": text_of,
    "number": number_of,
    "flag": lambda found: text_of(found).strip() in TRUE,
}


def _vendor_function(frame: Frame, name: str) -> str:
    instance = frame.instance
    if not instance.around.is_test:
        raise standard("subLanguageExecutionFault", f"{name}() is a vendor extension")
    instance.note("extension", instance.around.process.root, f"{name}()")
    return STAND_IN


class _Compiler:
    """Variables become calls, so that one is read only if the expression gets to it."""

    def __init__(self) -> None:
        self._calls: list[tuple[str, Any]] = []

    def compile(self, tree: Syntax, namespaces: dict[str, str]) -> etree.XPath:
        return etree.XPath(
            self._text(tree),
            namespaces={key: name for key, name in namespaces.items() if name} | {PREFIX: OWN},
            extensions={(OWN, "call"): self._call},
            regexp=False,
        )

    def _call(self, _context: object, number: float, *arguments: Any) -> Any:
        (op, value), frame = self._calls[int(number)], _frame.get()
        if op == "reference":
            return _read(frame, value)
        if op == "xslt":
            return transform(frame.instance.around.process, value, *arguments)
        return VIEWS[op](*arguments) if op == "flag" else _vendor_function(frame, value)

    def _text(self, tree: Syntax) -> str:
        args = [self._text(each) for each in tree.args]
        match tree.op:
            case "literal" if isinstance(tree.value, str):
                return f'"{tree.value}"' if "'" in tree.value else f"'{tree.value}'"
            case "literal":
                return text_of(tree.value)
            case "reference" | "xslt" | "vendor" | "flag":
                self._calls.append((tree.op, tree.value))
                return f"{PREFIX}:call({', '.join([str(len(self._calls) - 1), *args])})"
            case "call":
                return f"{tree.value}({', '.join(args)})"
            case "root" | "context":
                return "(/)" if tree.op == "root" else "self::node()"
            case "step":
                return "".join(tree.value) + "".join(f"[{each}]" for each in args)
            case "path":
                return f"({''.join(args)})"
            case "negative":
                return f"(-{args[0]})"
        return f"({args[0]} {tree.op} {args[1]})"

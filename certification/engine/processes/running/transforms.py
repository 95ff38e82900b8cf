"""`doXslTransform`. A style sheet reaches no file but those of its process, and no network."""

from typing import Any
from weakref import WeakKeyDictionary

from lxml import etree

from certification.engine.processes.running.faults import standard
from certification.engine.processes.running.overtime import watched
from certification.engine.processes.running.trees import rebuilt, text_of
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.xml import Element, parse, tag_of
from registry.descriptions.formats.bpel.model import Process
from registry.descriptions.problems import SpecificationError

SCHEME = "audition:"
LINKS = [f"{{http://www.w3.org/1999/XSL/Transform}}{name}" for name in ("import", "include")]

_sheets: WeakKeyDictionary[Process, dict[str, etree.XSLT]] = WeakKeyDictionary()


def transform(process: Process, name: str, source: Any, *parameters: Any) -> Any:
    if not (isinstance(source, list) and len(source) == 1 and isinstance(source[0], Element)):
        raise standard("xsltInvalidSource", f"the source for '{name}' is not one element")
    if (file := process.style_sheets[name]) is None:
        raise standard("xsltStylesheetNotFound", f"there is no '{name}'")
    pairs = zip(parameters[::2], parameters[1::2], strict=True)
    given = {text_of(key): _parameter(value) for key, value in pairs}
    sheets = _sheets.setdefault(process, {})
    try:
        if file not in sheets:
            sheets[file] = _compiled(process.catalogue.bundle, file)
        with watched(f"The style sheet '{name}'"):
            result = sheets[file](rebuilt(source[0], tag_of(source[0])), **given)
    except (etree.LxmlError, SpecificationError, TypeError) as error:
        raise standard("subLanguageExecutionFault", f"'{name}' failed: {error}") from error
    if (root := result.getroot()) is None:
        text = str(result)
        return text.partition("?>")[2].strip() if text.startswith("<?xml") else text
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    return [rebuilt(root, tag_of(root))]


def _parameter(value: Any) -> Any:
    if isinstance(value, bool):
        return f"{text_of(value)}()"
    if isinstance(value, float):
        return f"number('{text_of(value)}')"
    return etree.XSLT.strparam(text_of(value))


def _compiled(bundle: Bundle, file: str) -> etree.XSLT:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    parser.resolvers.add(sheets := _Sheets(bundle, file))
    root = etree.fromstring(sheets.texts[f"{SCHEME}0"], parser, base_url=f"{SCHEME}0")
    return etree.XSLT(root, access_control=etree.XSLTAccessControl.DENY_ALL, regexp=False)


def _gathered(bundle: Bundle, file: str) -> dict[str, bytes]:
    """A style sheet and those that it includes, by addresses that mean nothing elsewhere."""
    texts, files = {}, [file]
    for number, name in enumerate(files):  # which grows meanwhile
        root = parse(name, bundle.files[name])
        for link in root.iter(*LINKS):
            target = bundle.follow(name, link.get("href", ""))
            files += [target] if target and target not in files else []
            link.set("href", f"{SCHEME}{files.index(target) if target else 'missing'}")
        texts[f"{SCHEME}{number}"] = etree.tostring(root)
    return texts


class _Sheets(etree.Resolver):
    """Answers every address, so that libxslt never looks for one itself."""

    def __init__(self, bundle: Bundle, file: str) -> None:
        super().__init__()
        self.texts = _gathered(bundle, file)

    def resolve(self, url: str | None, public_id: str | None, context: Any, /) -> Any:
        return self.resolve_string(self.texts.get(url or "", b"<none/>"), context, base_url=url)

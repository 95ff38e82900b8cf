"""The array types of SOAP encoding."""

from collections.abc import Callable

from registry.descriptions.files.xml import qualified
from registry.descriptions.formats.xsd.lineage import derivation_of
from registry.descriptions.formats.xsd.model import EncodedArray
from registry.descriptions.formats.xsd.nodes import ANY_TYPE, ENCODINGS, Node
from registry.descriptions.values.shapes import Shape

ARRAYS = tuple(qualified(namespace, "Array") for namespace in ENCODINGS)
ARRAY_TYPE = "{http://schemas.xmlsoap.org/wsdl/}arrayType"


def is_array(node: Node) -> bool:
    derivation = derivation_of(node) if node.kind == "complexType" else None
    return derivation is not None and derivation.reference("base") in ARRAYS


def read_array(node: Node, shape_of: Callable[[str], Shape]) -> Shape:
    """`int[][,]` is a table, each cell of which is an array of its own."""
    item = next(node.descendants("{*}element"), None)
    item_type, ranks = (item and item.reference("type")) or ANY_TYPE, []
    for attribute in node.descendants("{*}attribute"):
        if declared := attribute.get(ARRAY_TYPE):
            name, *ranks = declared.split("[")
            item_type = attribute.resolve(name)
    shape, tag = shape_of(item_type), (item and item.name) or "item"
    for commas in (rank.count(",") for rank in ranks or [""]):
        for rank in range(1, commas + 2):
            shape = EncodedArray(
                name=node.name, item=shape, item_type=item_type, item_tag=tag, rank=rank
            )
        item_type += f"[{',' * commas}]"
    return shape

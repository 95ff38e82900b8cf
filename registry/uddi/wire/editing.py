"""Changes an entity, and keeps its children in the order that the schema demands."""

from registry.uddi.wire.elements import Element, U, every, find, fitted, name_of

ORDER = (
    *("discoveryURLs", "name", "description", "contacts", "overviewDoc"),
    *("accessPoint", "hostingRedirector", "tModelInstanceDetails"),
    *("businessServices", "bindingTemplates", "identifierBag", "categoryBag"),
    *("keyedReference", "keyedReferenceGroup", "Signature"),
)


def place(parent: Element, child: Element) -> Element:
    rank = ORDER.index(name_of(child))
    parent.insert(sum(ORDER.index(name_of(each)) <= rank for each in parent), child)
    return child


def ensure(parent: Element, name: str) -> Element:
    found = find(parent, name)
    return place(parent, U(name)) if found is None else found


def detach(element: Element) -> None:
    next(element.iterancestors()).remove(element)


def set_first(entity: Element, name: str, value: str) -> None:
    """Sets the first name or description. Those in other languages stay."""
    if fitted(value):
        ensure(entity, name).text = fitted(value)
    elif (found := find(entity, name)) is not None:
        detach(found)


def references_in(entity: Element, *systems: str) -> list[Element]:
    found = every(entity, "categoryBag/keyedReference")
    return [each for each in found if each.get("tModelKey") in systems]


def recategorise(entity: Element, removed: list[Element], added: list[Element]) -> None:
    bag = ensure(entity, "categoryBag")
    for each in removed:
        bag.remove(each)
    for each in added:
        place(bag, each)
    if not len(bag):
        entity.remove(bag)

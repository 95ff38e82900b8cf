"""Finds the constraints that a model attaches to an element without saying what they are for."""

from collections import defaultdict

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.drawings.xmi_elements import Model, definitions, name_of, type_of

ROLES = ("guard", "preCondition", "postCondition", "stateInvariant")


def loose_rules(model: Model) -> dict[Element | None, list[str]]:
    """Their texts, by the element that they constrain."""
    elements = list(definitions(model.root))
    rules = [e for e in elements if name_of(e) == "ownedRule" or type_of(e) == "Constraint"]
    used = {rule for each in elements for rule in model.all(each, *ROLES)} if rules else set()
    found: dict[Element | None, list[str]] = defaultdict(list)
    for rule in rules:
        if rule not in used and (text := model.text(rule)):
            for subject in (*model.all(rule, "constrainedElement"),) or (rule.getparent(),):
                found[subject].append(text)
    return dict(found)

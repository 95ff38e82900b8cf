"""A specification's requirements and profiles, changed one at a time or all at once."""

from portal.sandbox.plain import Plain
from registry.descriptions.formats.native.requirements import PROFILE_KEYS, REQUIREMENT_KEYS
from registry.specifications.models import Specification
from registry.specifications.reading import Reading
from registry.specifications.revising import restated

KEYS = {"requirements": REQUIREMENT_KEYS, "profiles": PROFILE_KEYS}


def with_lists(specification: Specification, lists: dict[str, list[Plain]]) -> Reading:
    """`lists` replace the `requirements`, the `profiles`, or both."""
    changes = {
        part: [{key: each[key] for key in KEYS[part] if each.get(key)} for each in entries]
        for part, entries in lists.items()
        if entries or specification.summary[part]
    }
    return restated(specification, changes)


def with_requirement(specification: Specification, name: str, given: Plain | None) -> Reading:
    """Adds, changes or, with nothing `given`, removes one. Its `profiles` follow it."""
    listed = [each for each in specification.requirements() if each["listed"]]
    lists = {"requirements": _put(listed, "id", name, given)}
    profiles = specification.summary["profiles"]
    if (followed := [_following(each, name, given) for each in profiles]) != profiles:
        lists["profiles"] = followed
    return with_lists(specification, lists)


def with_profile(specification: Specification, name: str, given: Plain | None) -> Reading:
    profiles = _put(specification.summary["profiles"], "name", name, given)
    return with_lists(specification, {"profiles": profiles})


def _following(profile: Plain, name: str, given: Plain | None) -> Plain:
    member = given if given and profile["name"] in given.get("profiles", ()) else None
    members = _put([{"id": each} for each in profile["requirements"]], "id", name, member)
    return profile | {"requirements": [each["id"] for each in members]}


def _put(entries: list[Plain], key: str, name: str, given: Plain | None) -> list[Plain]:
    place = next((n for n, each in enumerate(entries) if each[key] == name), len(entries))
    return [*entries[:place], *filter(None, [given]), *entries[place + 1 :]]

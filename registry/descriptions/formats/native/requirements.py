"""Reads the requirements and profiles of `audition.yaml`."""

from registry.descriptions.formats.native.entries import Entry
from registry.descriptions.model.requirements import Profile, Requirement
from registry.descriptions.problems import did_you_mean

REQUIREMENT_KEYS = ("id", "level", "text", "operations")
PROFILE_KEYS = ("name", "description", "requirements")
LONGEST_NAME = 100


def read_requirements(manifest: Entry) -> dict[str, Requirement]:
    found: dict[str, Requirement] = {}
    for entry in manifest.entries("requirements", "a requirement", REQUIREMENT_KEYS):
        entry.require("id")
        name, text = _fresh_name(entry, "id", set(found)), entry.text("text").strip()
        if not text:
            entry.refuse("text", "a requirement needs 'text'.")
        found[name] = Requirement(entry.place, name, entry.level(), text, entry.texts("operations"))
    return found


def read_profiles(manifest: Entry, requirements: dict[str, Requirement]) -> dict[str, Profile]:
    found: dict[str, Profile] = {}
    for entry in manifest.entries("profiles", "a profile", PROFILE_KEYS):
        entry.require("name", "requirements")
        name, members = _fresh_name(entry, "name", set(found)), entry.texts("requirements")
        for member in (each for each in members if each not in requirements):
            hint = did_you_mean(member, requirements) or " List it under 'requirements'."
            message = f"the profile '{name}' names no known requirement with '{member}'."
            entry.refuse("requirements", message + hint)
        found[name] = Profile(entry.place, name, entry.text("description").strip(), members)
    return found


def _fresh_name(entry: Entry, key: str, taken: set[str]) -> str:
    name = entry.text(key).strip()
    if not (name and name.isprintable() and len(name) <= LONGEST_NAME):
        entry.refuse(key, f"'{key}' takes one line of at most {LONGEST_NAME} characters.")
    if name in taken:
        entry.refuse(key, f"'{name}' is listed twice. Give each its own {key}.")
    return name

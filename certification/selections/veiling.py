"""Takes the provider's names and types out of a selection, where its files are private.

Only the keys named here get through, so a new one in the engine's results reveals nothing.
"""

from portal.sandbox.plain import Plain

SUMMARIES = {
    "passed": "Every required operation has its match.",
    "failed": "It does not match, or it misses your examples.",
    "inconclusive": "It is not settled.",
}
WITHHELD = "The details would show the provider's private interface."
COUNTS = ("verdict", "calls", "reduced_cases", "wrappers", "notes")


def veiled(selection: Plain) -> Plain:
    offered = (name for each in selection["operations"].values() for name in each["candidates"])
    aliases = {name: f"operation {n}" for n, name in enumerate(dict.fromkeys(offered), 1)}
    table = [
        {key: row[key] for key in ("passed", "failed", "untried")}
        | {"operations": {ours: aliases[theirs] for ours, theirs in row["operations"].items()}}
        for row in selection["table"]
    ]
    return {key: selection[key] for key in COUNTS} | {
        "summary": SUMMARIES[selection["verdict"]],
        "operations": {name: _choice(e, aliases) for name, e in selection["operations"].items()},
        "table": table,
        "confirmation": selection["confirmation"] and _confirmation(selection["confirmation"]),
    }


def veiled_steps(assessed: Plain) -> Plain:
    """The calls are in the integrator's own terms. What came back may name anything."""
    is_suitable = assessed["verdict"] == "passed"
    cases = [each | {"calls": _unanswered(each["calls"])} for each in assessed["cases"]]
    return {key: assessed[key] for key in ("verdict", "step", "notes", "calls", "seconds")} | {
        "reason": assessed["reason"] if is_suitable else WITHHELD,
        "story": _unanswered(assessed["story"]),
        "cases": cases,
    }


def _unanswered(lines: list[str]) -> list[str]:
    return [each.partition(" -> ")[0] for each in lines]


def _choice(choice: Plain, aliases: dict[str, str]) -> Plain:
    offers = [
        {"name": aliases[each["name"]], "explanation": [], "reason": ""}
        | {key: each[key] for key in ("orders", "outcome")}
        for each in choice["offers"]
    ]
    chosen, suggested = aliases.get(choice["chosen"]), choice["suggestion"]
    return {key: choice[key] for key in ("level", "conflictive")} | {
        "candidates": [aliases[each] for each in choice["candidates"]],
        "chosen": chosen,
        "mapping": chosen or "",
        "reason": "",
        "offers": offers,
        "suggestion": suggested and {"call": suggested["call"], "between": [], "answers": {}},
    }


def _confirmation(tried: Plain) -> Plain:
    reasons = {key: dict.fromkeys(tried[key], WITHHELD) for key in ("failed", "undecided")}
    return {key: tried[key] for key in ("cases", "passed", "gaps")} | reasons

"""A certificate's claims in words, alike on its page, on paper and in the terminal."""

from typing import Any

from registry.descriptions.wording import clipped, count, series

Claims = dict[str, Any]


def is_self_supplied(claims: Claims) -> bool:
    return not claims["specification"]["body"]


def title(claims: Claims) -> str:
    return "Certificate of audition" if is_self_supplied(claims) else "Certificate of conformance"


def party(organisation: Claims) -> str:
    """A name is free text, so the domain's place is always filled."""
    return f"{organisation['name']} ({domain(organisation)})"


def domain(organisation: Claims) -> str:
    verified = organisation["domain"]
    return f"verified domain {verified}" if verified else "no verified domain"


def specification(claims: Claims) -> str:
    """A provider's files may state a name so long that it crowds out all the rest."""
    stated = claims["specification"]
    named = f"{clipped(stated['name'], 100)} {clipped(stated['version'], 50)}".strip()
    return f"{named}, profile {claims['profile']}" if claims["profile"] else named


def achievement(claims: Claims) -> str:
    """Goes on with the specification's name."""
    audition = f"an audition of {count(claims['checked']['calls'], 'call')}"
    if claims["waivers"]:
        return (
            f"was approved with {count(len(claims['waivers']), 'waiver')} after {audition} against"
        )
    if is_self_supplied(claims):
        return f"passed {audition} against the {claims['basis']} of its own specification"
    return f"passed {audition} against"


def provenance(claims: Claims) -> str:
    if is_self_supplied(claims):
        return (
            "Self-supplied: the provider wrote or chose it, and no standards body vouches for it."
        )
    return f"Published by {party(claims['specification']['body'])}."


def decision(claims: Claims) -> str:
    certifier = party(claims["certifier"]) if claims["certifier"] else ""
    if claims["decision"] == "review":
        return f"Reviewed and approved by {certifier}."
    return f"Issued without a review{f', under the oversight of {certifier}' if certifier else ''}."


def remarks(claims: Claims) -> list[str]:
    """What the certificate does not cover."""
    checked, found = claims["checked"], []
    if live := claims["live_endpoint"]:
        found.append(f"Only a test endpoint was checked, not the live one at {live}.")
    if not checked["side_effects"]:
        found.append("No calls with side effects and no malicious calls were sent.")
    if names := checked["unchecked_dependencies"]:
        found.append(f"Dependencies that were not checked: {series(names)}.")
    if number := checked["should_findings"]:
        found.append(f"{count(number, 'recommendation')} not followed.")
    for outcome, words in (("failed", "Not met"), ("untested", "Not tested")):
        if names := claims["requirements"][outcome]:
            found.append(f"{words}: {series(names)}.")
    return found


def waiver(entry: Claims) -> str:
    """What was waived, without the reason."""
    what = ": ".join(filter(None, (entry["requirement"], entry["text"])))
    within = f", in the certifier's {entry['addition']}" if entry["addition"] else ""
    return f"{what} ({'failed' if entry['outcome'] == 'failed' else 'not tested'}{within})"


def addition(entry: Claims) -> str:
    verdict, calls = entry["checked"]["verdict"], count(entry["checked"]["calls"], "call")
    return f"{entry['name']} ({entry['kind']}): {verdict}, {calls}"


def coverage(claims: Claims) -> str:
    rows = claims["checked"]["coverage"]
    return ", ".join(
        f"{row['covered']:,} of {count(row['total'], row['kind'])}".replace("ys", "ies")
        for row in rows
    )

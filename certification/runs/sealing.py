"""An asker's own `credentials` and `params`, as a row keeps them."""

from portal.accounts.sealing import seal, unseal
from portal.sandbox.plain import Plain


def seal_supplies(supplies: Plain) -> str:
    """Empty where there are none."""
    return seal(supplies) if any(supplies.values()) else ""


def unseal_supplies(sealed: str) -> Plain:
    return dict(unseal(sealed)) if sealed else {"credentials": {}, "params": {}}

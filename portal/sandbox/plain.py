"""Makes what a job found fit to store."""

import math
from collections.abc import Mapping
from typing import Any

Plain = dict[str, Any]


def storable(value: Any) -> Any:
    """JSON that PostgreSQL accepts: no NUL, lone surrogate, NaN or infinity."""
    if isinstance(value, Mapping):
        return {storable(str(key)): storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item) for item in value]
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    return str(value).replace("\0", "\N{SYMBOL FOR NULL}").encode(errors="replace").decode()

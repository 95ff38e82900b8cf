"""Runs inside Schemathesis. Signs its calls in, and leads them to real rows."""

import json
from collections import Counter
from pathlib import Path

import schemathesis

OPERATIONS = json.loads(Path("operations.json").read_text())
calls = Counter()


@schemathesis.hook
def before_call(_context, case, _options):
    """Every other call has working values beside generated ones, to get past validation."""
    name = f"{case.operation.method.upper()} {case.operation.path}"
    known = OPERATIONS[name]
    calls[name] += 1
    case.headers = {**(case.headers or {}), "Authorization": f"Bearer {known['token']}"}
    case.path_parameters = {**(case.path_parameters or {}), **known["path"]}
    if calls[name] % 2:
        case.query = {**(case.query or {}), **known["query"]}
        if isinstance(case.body, dict):
            case.body = case.body | known["body"]

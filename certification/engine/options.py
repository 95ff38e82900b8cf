"""How one run is to be made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from certification.engine.credentials.model import Credentials
from certification.engine.proxy.watch import Watch
from portal.network.policy import AddressPolicy, check_url
from registry.descriptions.specification import Specification
from registry.descriptions.wording import series

STRATEGIES = ("suite", "disciplined", "malicious")
DEFAULT_BUDGET = 1_500
REMOTE_RATE = 10
REMOTE_CONCURRENCY = 4
LOOPBACK_CONCURRENCY = 8


class OptionError(Exception):
    """The options do not fit the specification. The message says what to change."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """Without `rate` and `concurrency`, an endpoint beyond loopback gets the remote ones."""

    endpoint: str
    policy: AddressPolicy
    side_effects: bool = False  # the endpoint is safe for side effects and malicious calls
    was_reached: bool = False  # by an earlier run, so even a 404 is the service's own answer
    seed: int = 0
    strategies: tuple[str, ...] = STRATEGIES
    max_calls: int | None = None
    max_seconds: float | None = None
    concurrency: int | None = None
    rate: float | None = None
    repeat: int = 1
    timeout: float = 10
    params: Mapping[str, str] = field(default_factory=dict)
    binding: str | None = None
    credentials: Credentials | None = None
    profile: str = ""  # none tests the whole specification
    mode: Literal["strong", "soft"] = "strong"  # how recorded answers are compared
    watch: Watch | None = None  # over the proxies of the service's dependencies


def check_options(specification: Specification, options: Options) -> None:
    """Raises `OptionError`."""
    try:
        check_url(options.endpoint)
    except ValueError as error:
        raise OptionError(str(error)) from error
    if missing := [name for name in specification.params if name not in options.params]:
        raise OptionError(f"The specification needs a value for the parameter {series(missing)}.")
    if options.strategies == ("suite",) and not specification.suites:
        raise OptionError("The specification has no suite, so that strategy has nothing to run.")

"""Records a client's own traffic: exchanges in, suite out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from certification.engine.bindings.base import Outcome
from certification.engine.bindings.choice import bind
from certification.engine.bindings.serving import Heard, Incoming
from certification.engine.credentials.masking import SHORT
from certification.engine.credentials.model import ApiKey, Credentials
from certification.engine.credentials.signer import Signer
from certification.engine.events import Progressed
from certification.engine.mock.stand_in import serving_of
from certification.engine.options import Options
from certification.engine.recording.drafting import source_of
from certification.engine.recording.grouping import takes_of
from certification.engine.recording.session import Recorded, Session
from certification.engine.recording.suspects import SECRET_NAME
from certification.engine.recording.takes import Take, can_be_pinned
from certification.engine.reproducers.links import field_name, scalars, uses_of
from certification.engine.rounds import Rounds
from certification.engine.turns import Intent, Turn
from portal.network.messages import Request, Response
from registry.descriptions.specification import Specification
from registry.descriptions.wording import count, series

REPLAYS = 3
MOST_PASSAGES = 5_000
# Other headers are the connection's, the binding's, or different on each call.
KEPT_HEADER = re.compile(
    r"accept-language|x-(?!.*(request|trace|correlation|forwarded|real-ip|b3))[\w-]+"
)


@dataclass(frozen=True, kw_only=True)
class Passage:
    """One exchange as it passed, secrets and all. Plain data.

    `target` is the path and query below the endpoint. The names of `headers` are in lower case.
    `at` is when the request came, in seconds since the epoch.
    """

    method: str
    target: str
    headers: dict[str, str]
    body: bytes
    status: int
    answer_headers: list[tuple[str, str]]
    answer: bytes
    at: float
    seconds: float


def record_traffic(
    specification: Specification,
    options: Options,
    passages: Sequence[Passage],
    name: str = "",
    replays: int = REPLAYS,
) -> Iterator[Progressed | Recorded]:
    """Raises `OptionError`. With no `replays`, it makes no call."""
    turns, skipped = _understood(specification, options, passages[:MOST_PASSAGES])
    takes = takes_of(turns)
    secrets, credentials = _secrets(takes, options)
    given = options.credentials or (Credentials(api_keys=credentials) if credentials else None)
    options = replace(options, params={**options.params, **secrets}, credentials=given, profile="")
    signer = Signer(options)
    for secret in (*secrets.values(), *(key.value for key in credentials)):
        signer.conceal(secret.rpartition(" ")[2])
    needed = {key: each for key, each in specification.params.items() if key in options.params}
    rounds = Rounds(replace(specification, params=needed), options)
    session = Session(rounds, options, signer.masked_text)
    session.takes = takes
    session.notes += [f"Left out: {count(n, 'call')} {why}." for why, n in skipped.items()]
    session.notes += _needs(secrets, credentials)
    yield from session.replay(replays, in_any_order=False)
    recorded = session.finish(name or f"{specification.name}, as a client used it")
    yield replace(recorded, secrets=secrets)


def _understood(
    specification: Specification, options: Options, passages: Sequence[Passage]
) -> tuple[list[Turn], Counter[str]]:
    serving = serving_of(specification.interface)
    binding = bind(specification.interface, options.endpoint, options.binding)
    turns, skipped = [], Counter[str]()
    for each in sorted(passages, key=lambda passage: passage.at):
        heard = serving.read(Incoming(each.method, each.target, each.headers, each.body))
        if not isinstance(heard, Heard) or heard.responder.operation.name not in binding.operations:
            if not re.search(r"\?(wsdl|xsd)", each.target, re.IGNORECASE):
                skipped["for no operation of the interface"] += 1
            continue
        operation, response = binding.operations[heard.responder.operation.name], _response(each)
        answer = binding.decode(operation, response)
        if answer.status == 403 and "403" in operation.faults:
            answer.outcome = Outcome.REFUSAL
        lines = tuple(f"{name}: {value}" for name, value in each.headers.items())
        request = Request(each.method, options.endpoint + each.target, lines, each.body)
        turn = Turn(Intent(operation, heard.inputs), request, response, answer, 0, 0)
        if heard.breach and not (heard.inputs and answer.outcome is Outcome.REFUSAL):
            skipped[f"of {operation.name} that broke the schema"] += 1
        elif not can_be_pinned(turn):
            fault = "an answer that broke the schema" if answer.breach else answer.summary
            skipped[f"of {operation.name} that drew {fault.rstrip('.')}"] += 1
        else:
            turns.append(turn)
    return turns, skipped


def _response(passage: Passage) -> Response:
    lines = [f"HTTP/1.1 {passage.status}", *(f"{k}: {v}" for k, v in passage.answer_headers)]
    head = "\r\n".join(lines).encode("latin-1", "replace")
    response = Response(passage.status, passage.answer, head=head, seconds=passage.seconds)
    response.content_type = response.header("Content-Type") or ""
    response.sent, response.received = passage.at, passage.at + passage.seconds
    return response


def _secrets(takes: list[Take], options: Options) -> tuple[dict[str, str], tuple[ApiKey, ...]]:
    """Gives the takes their headers. The secrets that no answer gave are parameters, but for a
    header that is the same throughout: that is the caller's credentials."""
    names: dict[str, str] = {}  # by value
    in_headers: dict[str, set[str]] = {}
    masked = Signer(options).masked_text
    for take in takes:
        for index, (turn, used) in enumerate(
            zip(take.turns, uses_of(take.turns, True), strict=True)
        ):
            for path, text in scalars(turn.intent.inputs):
                is_secret = SECRET_NAME.search(field_name(path)) or masked(text) != text
                if is_secret and path not in used and len(text) >= SHORT:
                    names.setdefault(text, field_name(path))
            take.headers[index] = _headers(turn)
            for name, value in take.headers[index].items():
                is_secret = SECRET_NAME.search(name) or masked(value) != value
                if is_secret and not source_of(value.rpartition(" ")[2], take.turns[:index]):
                    in_headers.setdefault(name, set()).add(value)
    constant = {name: min(values) for name, values in in_headers.items() if len(values) == 1}
    for name, values in in_headers.items():
        names |= {} if name in constant else dict.fromkeys(sorted(values), name)
    for headers in (each for take in takes for each in take.headers.values()):
        for name in [name for name, value in headers.items() if constant.get(name) == value]:
            del headers[name]
    keys = (ApiKey(place="header", name=name, value=value) for name, value in constant.items())
    return _as_parameters(names, options.params), tuple(keys)


def _headers(turn: Turn) -> dict[str, str]:
    own = {name.lower() for name in turn.intent.inputs}
    pairs = (line.partition(": ") for line in turn.request.headers)
    return {
        name.title(): value
        for name, _, value in pairs
        if name not in own and re.fullmatch(r"[a-z0-9_-]+", name)
        if KEPT_HEADER.fullmatch(name) or SECRET_NAME.search(name)
    }


def _as_parameters(names: dict[str, str], given: Mapping[str, str]) -> dict[str, str]:
    secrets: dict[str, str] = {}
    for value, wanted in names.items():
        if value not in given.values():
            name = re.sub(r"\W", "_", wanted).lower() or "secret"
            is_taken = name in secrets or name in given
            secrets[f"{name}_{len(secrets) + 1}" if is_taken else name] = value
    return secrets


def _needs(secrets: dict[str, str], credentials: tuple[ApiKey, ...]) -> Iterator[str]:
    if secrets:
        yield f"The file holds no secret. A run needs a value for {series(secrets)} as a parameter."
    if credentials:
        headers = series(each.name for each in credentials)
        yield f"The client sent {headers}, which is not in the file. Give a run credentials."

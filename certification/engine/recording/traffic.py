"""Records a client's own traffic: exchanges in, suite out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from certification.engine.bindings.base import Outcome
from certification.engine.bindings.choice import bind, serving_of
from certification.engine.bindings.serving import Heard, Incoming
from certification.engine.conversations.turns import Flaw, Intent, Turn
from certification.engine.credentials.masking import SHORT
from certification.engine.credentials.model import Credentials
from certification.engine.credentials.signer import Signer
from certification.engine.events import Progressed
from certification.engine.identifiers.fields import field_name, scalars
from certification.engine.identifiers.names import in_path
from certification.engine.options import Options
from certification.engine.recording.grouping import takes_of
from certification.engine.recording.secrecy import note_on, secrets_of_client
from certification.engine.recording.session import Recorded, Session
from certification.engine.recording.takes import can_be_pinned
from certification.engine.recording.unstable_fields import SECRET_NAME
from certification.engine.running.rounds import Rounds
from portal.network.messages import Request, Response
from registry.descriptions.specification import Specification
from registry.descriptions.wording import count

REPLAYS = 3
MOST_PASSAGES = 5_000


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
    secrets, credentials = secrets_of_client(takes, options)
    given = options.credentials or (Credentials(api_keys=credentials) if credentials else None)
    options = replace(options, params={**options.params, **secrets}, credentials=given, profile="")
    signer = Signer(options)
    for secret in (*secrets.values(), *(key.value for key in credentials)):
        if len(token := secret.rpartition(" ")[2]) >= SHORT:
            signer.conceal(token)
    needed = {key: each for key, each in specification.params.items() if key in options.params}
    rounds = Rounds(replace(specification, params=needed), options)
    session = Session(rounds, options, signer.masked_text)
    session.takes = takes
    session.notes += [f"Left out: {count(n, 'call')} {why}." for why, n in skipped.items()]
    session.notes += note_on(credentials)
    yield from session.replay(replays, in_any_order=False)
    yield session.finish(name or f"{specification.name}, as a client used it", secrets)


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
        flaw = _flaw(heard, each.body) if specification.interface.kind == "openapi" else None
        turn = Turn(Intent(operation, heard.inputs, flaw=flaw), request, response, answer, 0, 0)
        if heard.breach and not ((heard.inputs or flaw) and answer.outcome is Outcome.REFUSAL):
            skipped[f"of {operation.name} that broke the schema"] += 1
        elif not can_be_pinned(turn):
            fault = "an answer that broke the schema" if answer.breach else answer.summary
            skipped[f"of {operation.name} that drew {fault.rstrip('.')}"] += 1
        else:
            turns.append(turn)
    return turns, skipped


def _flaw(heard: Heard, body: bytes) -> Flaw | None:
    """A call with one is kept as it was sent, so all of it must be known to hold no secret."""
    is_read = heard.inputs or (
        body.strip() in (b"", b"{}") and not in_path(heard.responder.operation)
    )
    has_secret = any(SECRET_NAME.search(field_name(path)) for path, _ in scalars(heard.inputs))
    return Flaw("schema", heard.breach, ()) if heard.breach and is_read and not has_secret else None


def _response(passage: Passage) -> Response:
    response = Response.of(passage.status, passage.answer_headers, passage.answer)
    at, seconds = passage.at, passage.seconds
    return replace(response, sent=at, received=at + seconds, seconds=seconds)

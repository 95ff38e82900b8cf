"""The activities that wait, take messages or send them."""

from dataclasses import replace

from certification.engine.processes.running.correlating import correlate
from certification.engine.processes.running.evaluating import seconds_of
from certification.engine.processes.running.faults import Fault, standard
from certification.engine.processes.running.instance import Call, Frame, Offer, Request
from certification.engine.processes.running.kernel import Signal
from certification.engine.processes.running.trees import Datum, Message, rebuilt
from registry.descriptions.formats.bpel.data import Form, Kind, Location, Variable
from registry.descriptions.formats.bpel.model import (
    DEFAULT_EXCHANGE,
    Choice,
    Invoke,
    Port,
    Receive,
    Reply,
    Timer,
    Wait,
)


async def receive(activity: Receive, frame: Frame) -> None:
    take(await first_of(Offer(activity, frame, Signal(), port=activity.port)))


async def wait(activity: Wait, frame: Frame) -> None:
    await first_of(Offer(activity, frame, Signal(), due=due_of(frame, activity.timer)))


async def pick(activity: Choice, frame: Frame) -> None:
    signal: Signal[Offer] = Signal()
    offers = [
        Offer(
            activity, frame, signal, arm, arm.port, due_of(frame, arm.timer) if arm.timer else None
        )
        for arm in activity.options
    ]
    chosen = await first_of(*offers)
    for arm in activity.options:
        frame.abandon(None if arm is chosen.arm else arm.activity)
    take(chosen)
    assert chosen.arm
    await frame.follow(activity, chosen.arm)


async def reply(activity: Reply, frame: Frame) -> None:
    port = activity.port
    message = _gathered(frame, port)
    request = _open_request(frame, port)
    if request is None and port.exchange is DEFAULT_EXCHANGE:
        # Engines let an event handler or a parallel round answer a request from outside it.
        request = next((e for e in frame.instance.requests if _is_alike(e, frame, port)), None)
    if request is None:
        raise standard("missingRequest", f"no request of {port.name} awaits a reply")
    correlate(frame, port, message)
    frame.instance.requests.remove(request)
    fault = activity.fault and Fault(activity.fault, "", port.form, message)
    request.letter.respond(fault or message)


async def invoke(activity: Invoke, frame: Frame) -> None:
    request, instance = activity.request, frame.instance
    message = _gathered(frame, request)
    correlate(frame, request, message)
    instance.calls.append(call := Call(activity, frame, frame[request.link] or "", message))
    try:
        answer = await call.answer
    finally:
        instance.calls.remove(call)
    if isinstance(answer, Fault):
        raise answer
    if activity.response:
        correlate(frame, activity.response, answer)
        _keep(frame, activity.response, answer)


def due_of(frame: Frame, timer: Timer) -> float:
    if timer.deadline:
        return seconds_of(frame, timer.deadline, is_deadline=True)
    length = timer.duration or timer.interval
    assert length
    return frame.instance.around.now + seconds_of(frame, length)


async def first_of(*offers: Offer) -> Offer:
    waiting = offers[0].frame.instance.offers
    waiting += offers
    try:
        return await offers[0].signal
    finally:
        for each in offers:
            waiting.remove(each)


def take(offer: Offer) -> None:
    """The request is opened first, so that a fault in taking it reaches its sender."""
    frame, port, letter = offer.frame, offer.port, offer.letter
    if port is None or letter is None:
        return
    frame.instance.created.set(None)
    if port.operation.output:
        is_second = _open_request(frame, port)
        holders = frame.holder(port.link), frame.holder(port.exchange)
        frame.instance.requests.append(Request(letter, port, *holders))
        if is_second and not offer.objection:
            raise standard("conflictingRequest", f"a request of {port.name} is open already")
    if offer.objection:
        raise offer.objection
    correlate(frame, port, letter.message)
    _keep(frame, port, letter.message)


def _is_alike(request: Request, frame: Frame, port: Port) -> bool:
    names = (request.port.link, request.port.operation, request.port.exchange, request.link)
    return names == (port.link, port.operation, port.exchange, frame.holder(port.link))


def _open_request(frame: Frame, port: Port) -> Request | None:
    alike = (each for each in frame.instance.requests if _is_alike(each, frame, port))
    return next((each for each in alike if each.exchange is frame.holder(port.exchange)), None)


def store(frame: Frame, variable: Variable, message: Message) -> None:
    """A variable that is no message takes the only part."""
    if message or variable.form.message:
        frame[variable] = _as_form(message, variable.form)


def _keep(frame: Frame, port: Port, message: Message) -> None:
    if port.variable:
        store(frame, port.variable, message)
    for part, variable in port.parts.items():
        store(frame, variable, {part: message[part]} if part in message else {})


def _gathered(frame: Frame, port: Port) -> Message:
    form: Form = port.form
    if port.variable and port.variable.form.message:
        return _as_form(frame.message(port.variable), form)
    sources = dict.fromkeys(form.parts, port.variable) if port.variable else port.parts
    if missing := next((part for part in form.parts if part not in sources), None):
        raise standard("uninitializedVariable", f"nothing gives the part '{missing}' a value")
    data = {part: frame.datum(Location(sources[part], "")) for part in form.parts}
    return _as_form(data, form)


def _as_form(message: Message, form: Form) -> Message:
    """A lone part goes by any name."""
    if len(message) == len(form.parts) == 1 or not form.message:
        message = dict(zip(form.parts, message.values(), strict=False))
    return {name: _named(e, form.parts[name]) for name, e in message.items() if name in form.parts}


def _named(datum: Datum, kind: Kind) -> Datum:
    if datum.element.tag in (kind.tag, *kind.substitutes):
        return datum
    return replace(datum, element=rebuilt(datum.element, kind.tag))

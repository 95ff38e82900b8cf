import pytest

from certification.engine.processes.cases.model import Step
from certification.engine.values.injection import Injection
from tests.certification.engine.processes.making import (
    GET,
    REPLY,
    THROW,
    TIED,
    catching,
    for_each,
    pause,
    play,
    process_of,
    put,
    repeat,
    said,
    say,
    scope,
    sequence,
    undone,
    when,
)

A, B, C = say("'a'"), say("'b'"), say("'c'")
XSL = '<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">{}</stylesheet>'


def source(link, condition=""):
    condition = condition and f"<transitionCondition>{condition}</transitionCondition>"
    return f'<sources><source linkName="{link}">{condition}</source></sources>'


def target(link, join=""):
    join = join and f"<joinCondition>{join}</joinCondition>"
    return f'<targets>{join}<target linkName="{link}"/></targets>'


def flow(*members, links="", strict=False):
    declared = "".join(f'<link name="{each}"/>' for each in links)
    start = '<flow suppressJoinFailure="no">' if strict else "<flow>"
    return f"{start}<links>{declared}</links>{''.join(members)}</flow>"


def receive(operation, sets="c"):
    correlations = "".join(f'<correlation set="{each}"/>' for each in sets)
    start = f'<receive partnerLink="client" operation="{operation}" variable="num">'
    return f"{start}<correlations>{correlations}</correlations></receive>"


def terminated(handler):
    return f"<terminationHandler>{handler}</terminationHandler>"


def bump():
    return sequence(put("$i", "$num.n"), pause("PT1S"), put("$num.n + 1", "$i"))


STORIES = {
    "links order a flow": (flow(say("'b'", target("l")), say("'a'", source("l")), links="l"), "ab"),
    "a dead path is eliminated to its end": (
        flow(
            say("'a'", source("l", "false()")),
            say("'b'", target("l") + source("m")),
            say("'c'", target("m", "not($m)")),
            links="lm",
        ),
        "ac",
    ),
    "the links of an arm that is not taken are false": (
        flow(when("false()", say("'a'", source("l"))), say("'b'", target("l")), C, links="l"),
        "c",
    ),
    "a link from a faulted activity is false": (
        flow(
            scope(catching(), sequence(THROW, say("'a'", source("l")))),
            say("'b'", target("l", "not($l)")),
            links="l",
        ),
        "b",
    ),
    "an unsuppressed false join is a fault": (
        flow(say("'a'", source("l", "false()")), say("'b'", target("l")), links="l", strict=True),
        "joinFailure",
    ),
    "scopes are compensated once, the last first": (
        scope(
            catching(sequence("<compensate/>", "<compensate/>")),
            sequence(scope(undone(A), "<empty/>"), scope(undone(B), "<empty/>"), THROW),
        ),
        "ba",
    ),
    "each round is compensated with its own values": (
        scope(catching("<compensate/>"), sequence(for_each(1, 3, undone(say("$k")) + A), THROW)),
        "aaa321",
    ),
    "a scope that faulted is not compensated": (
        scope(catching("<compensate/>"), sequence(scope(catching(B), undone(A), THROW), THROW)),
        "b",
    ),
    "termination comes before the fault handler": (
        scope(catching(B), flow(scope(terminated(A), pause("P1D")), THROW)),
        "ab",
    ),
    "a fault handler that has begun is let finish": (
        scope(catching(B), flow(scope(catching(sequence(pause("P1D"), A)), THROW), THROW)),
        "ab",
    ),
    "isolated scopes take turns": (
        flow(scope(bump(), isolated="yes"), scope(bump(), isolated="yes")) + say("$i"),
        "2",
    ),
    "other scopes do not": (flow(scope(bump()), scope(bump())) + say("$i"), "1"),
    "an alarm repeats while its scope runs": (
        scope(
            f"<eventHandlers><onAlarm><repeatEvery>'PT10H'</repeatEvery>{scope(A)}</onAlarm>",
            "</eventHandlers>",
            pause("P1D"),
        ),
        "aa",
    ),
    "deadlines fall in their order": (
        flow(
            sequence("<wait><until>'2031-01-01'</until></wait>", A),
            sequence("<wait><until>'2030-12-31T23:00:00Z'</until></wait>", B),
        ),
        "ba",
    ),
    "a completion condition ends the other rounds": (
        for_each(1, 3, sequence(pause("PT1S"), say("$k")), "yes", "<branches>2</branches>"),
        "12",
    ),
    "too few good rounds are a fault": (
        for_each(
            1, 2, catching() + THROW, "no", '<branches successfulBranchesOnly="yes">1</branches>'
        ),
        "completionConditionFailure",
    ),
    "more branches than rounds": (
        for_each(1, 1, A, "no", "<branches>2</branches>"),
        "invalidBranchCondition",
    ),
    "a counter past unsignedInt": (for_each(2**32, 1, A), "invalidExpressionValue"),
    "a failed assign changes nothing": (
        scope(
            catching(),
            "<assign><copy><from>'x'</from><to>$out.s</to></copy>",
            "<copy><from>$in.o/nowhere</from><to>$i</to></copy></assign>",
        )
        + A,
        "a",
    ),
    "missing data may be ignored": (
        A + put("$in.o/note", "$out.s", ignoreMissingFromData="yes"),
        "a",
    ),
    "a missing target in a given tree is a fault": (put("'x'", "$in.o/note"), "selectionFailure"),
    "a property can be read and written": (
        '<assign><copy><from>7</from><to variable="in" property="t:id"/></copy></assign>'
        + say("b:getVariableProperty('in', 't:id')"),
        "7",
    ),
    "a variable is read only if the expression gets to it": (when("true() or $word", A), "a"),
    "an unset variable": (say("$word"), "uninitializedVariable"),
    "a first value that faults": (
        scope(
            '<variables><variable name="v" type="xs:int"><from>$word</from></variable></variables>',
            A,
        ),
        "scopeInitializationFailure",
    ),
    "an invalid variable": (
        put("'x'", "$num.n") + '<validate variables="num"/>',
        "invalidVariables",
    ),
    "a catch by name and type comes before one by name": (
        put("'w'", "$word")
        + scope(
            f'<faultHandlers><catch faultName="t:oops">{A}</catch>',
            '<catch faultName="t:oops" faultVariable="f" faultElement="t:word">',
            say("$f") + "</catch>",
            '</faultHandlers><throw faultName="t:oops" faultVariable="word"/>',
        ),
        "w",
    ),
    "a second reply": (REPLY, "missingRequest"),
    "a standard fault may end the process": (
        scope(catching(A), say("$word"), exitOnStandardFault="yes"),
        "exited",
    ),
    "an endless loop is stopped": (repeat("true()", "<empty/>"), "overran"),
    "so is a value that keeps doubling": (A + repeat("true()", say("$out.s")), "overran"),
    "activities that wait for each other are stuck": (
        flow(sequence(say("'a'", target("l")), say("'b'", source("l"))), links="l"),
        "stuck",
    ),
}


@pytest.mark.parametrize(("body", "expected"), STORIES.values(), ids=STORIES)
def test_the_interpreter_follows_the_standard(body, expected):
    assert said(process_of(body)) == expected


@pytest.mark.parametrize(
    ("sets", "fault"), [("c", "conflictingReceive"), ("d", "ambiguousReceive")]
)
def test_two_activities_may_not_wait_for_one_message(sets, fault):
    process = process_of(flow(receive("tell"), receive("tell", sets)))
    assert said(process, Step("send", "client.tell", {"n": 1})) == fault


def test_a_message_with_other_correlation_values_is_not_taken():
    process = process_of(receive("tell") + A)
    assert said(process, Step("send", "client.tell", {"n": 2})) == "waiting"
    assert said(process, Step("send", "client.tell", {"n": "01"})) == "a"


def test_an_event_that_leaves_its_request_open_is_a_fault():
    start = '<onEvent partnerLink="client" operation="ask" variable="e" messageType="t:number">'
    handlers = f"<eventHandlers>{start}{TIED}{scope(A)}</onEvent></eventHandlers>"
    process = process_of(scope(handlers, pause("P1D")))
    assert said(process, Step("send", "client.ask", {"n": 1})) == "missingReply"


def test_a_late_answer_lets_an_alarm_go_off_in_virtual_time():
    alarm = f"<eventHandlers><onAlarm><for>'PT1H'</for>{scope(THROW)}</onAlarm></eventHandlers>"
    process = process_of(scope(catching(A), alarm, GET))
    late = Step("answer", "depot.get", injection=Injection("delay", 86_400))
    reply = play(process, late).behaviour.outputs[-1]
    assert (reply.values, reply.after) == ({"s": "a"}, 3_600)


def transforming(sheet, **others):
    call = "b:doXslTransform('s.xsl', $in.o, 'p', $in.o/word)"
    return process_of(put(call, "$out.s"), s_xsl=XSL.format(sheet), **others)


def test_a_style_sheet_takes_parameters_and_includes_its_neighbours():
    rule = '<param name="p"/><template match="/"><value-of select="concat($p, */m)"/></template>'
    assert said(transforming('<include href="more.xsl"/>', more_xsl=XSL.format(rule))) == "w2"


def test_a_style_sheet_reads_no_file(tmp_path):
    secret = tmp_path / "secret.xsl"
    secret.write_text(XSL.format('<template match="/">secret</template>'))
    reading = f"""<template match="/"><value-of select="document('{secret}')"/></template>"""
    for sheet in (reading, f'<include href="{secret}"/>', "<nonsense/>"):
        assert said(transforming(sheet)) == "subLanguageExecutionFault"


def test_bpel4ws_is_read_into_the_same_activities():
    old = """
    <process name="Old" xmlns="http://schemas.xmlsoap.org/ws/2003/03/business-process/"
        xmlns:t="urn:t" xmlns:b="http://schemas.xmlsoap.org/ws/2003/03/business-process/">
      <partnerLinks>
        <partnerLink name="client" partnerLinkType="t:Both" myRole="shop"/>
      </partnerLinks>
      <variables>
        <variable name="in" messageType="t:order"/><variable name="out" messageType="t:text"/>
      </variables>
      <sequence>
        <receive partnerLink="client" operation="start" variable="in" createInstance="yes"/>
        <switch>
          <case condition="b:getVariableData('in', 'o', '/o/n') > 5"><terminate/></case>
          <otherwise>
            <assign><copy><from>small</from><to variable="out" part="s"/></copy></assign>
          </otherwise>
        </switch>
        <reply partnerLink="client" operation="start" variable="out"/>
      </sequence>
    </process>"""
    process = process_of("", p_bpel=old)
    assert (said(process, n=5), said(process, n=6)) == ("small", "exited")

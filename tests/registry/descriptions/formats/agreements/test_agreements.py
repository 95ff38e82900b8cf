"""Service levels in WSLA, WS-Agreement and YAML."""

from dataclasses import replace

import pytest

from registry.descriptions.formats.agreements.model import DAY, Agreement, Objective
from registry.descriptions.formats.agreements.native import levels_yaml
from registry.descriptions.formats.agreements.reader import read_agreement
from registry.descriptions.formats.agreements.wsla_writer import wsla
from registry.descriptions.problems import SpecificationError

DEFINITIONS = """
<Schedule name="Often"><Interval><Minutes>5</Minutes></Interval></Schedule>
<Operation name="WSDLSOAPGetQuote">
  <SLAParameter name="Speed" unit="milliseconds"><Metric>Smoothed</Metric></SLAParameter>
  <SLAParameter name="Prompt" unit="percent"><Metric>InTime</Metric></SLAParameter>
  <SLAParameter name="UpTimeRatio"><Metric>Up</Metric></SLAParameter>
  <SLAParameter name="AvailableMemory" unit="MB"><Metric>Loop</Metric></SLAParameter>
  <Metric name="Smoothed"><Function xsi:type="w:Mean"><Metric>Series</Metric></Function></Metric>
  <Metric name="InTime"><Function xsi:type="PercentageGreaterThanThreshold">
    <Metric>Series</Metric><Value><LongScalar>800</LongScalar></Value></Function></Metric>
  <Metric name="Series"><Function xsi:type="TSConstructor">
    <Schedule>Often</Schedule><Metric>Raw</Metric><Window>12</Window></Function></Metric>
  <Metric name="Raw" unit="ms"><MeasurementDirective xsi:type="ResponseTime"/></Metric>
  <Metric name="Loop"><Function xsi:type="Sum"><Metric>Loop</Metric></Function></Metric>
  <SOAPOperationName>getQuote</SOAPOperationName>
</Operation>
"""


def compare(parameter, kind, value):
    predicate = f"<SLAParameter>{parameter}</SLAParameter><Value>{value}</Value>"
    return f'<Expression><Predicate xsi:type="{kind}">{predicate}</Predicate></Expression>'


def joined(kind, *parts):
    return f"<Expression><{kind}>{''.join(parts)}</{kind}></Expression>"


def in_wsla(expression, obliged="Acme"):
    return f"""<SLA xmlns="http://www.ibm.com/wsla" xmlns:w="http://www.ibm.com/wsla"
      xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="Gold">
      <Parties><ServiceProvider name="Acme"/><ServiceConsumer name="Us"/></Parties>
      <ServiceDefinition>{DEFINITIONS}</ServiceDefinition>
      <Obligations><ServiceLevelObjective name="o"><Obliged>{obliged}</Obliged>{expression}
      </ServiceLevelObjective></Obligations></SLA>"""


def in_wsag(level, more=""):
    return f"""<a:Agreement xmlns:a="http://schemas.ggf.org/graap/2007/03/ws-agreement">
      <a:Terms><a:All><a:GuaranteeTerm a:Name="o">{more}<a:ServiceLevelObjective><a:KPITarget>
      <a:KPIName>Latency</a:KPIName><a:CustomServiceLevel>{level}</a:CustomServiceLevel>
      </a:KPITarget></a:ServiceLevelObjective></a:GuaranteeTerm></a:All></a:Terms></a:Agreement>"""


def told(agreement):
    return [f"{each} [{each.reason}]".removesuffix(" []") for each in agreement.objectives]


FAST, ROOMY = compare("Speed", "Less", 250), compare("AvailableMemory", "Greater", 64)
MEAN = "the mean response time of getQuote is at most 250 ms over 1 h"
MEMORY = "AvailableMemory > 64 MB [calls to the service do not show AvailableMemory]"
EVERY = "every response time of the service is at most "


@pytest.mark.parametrize(
    ("document", "objectives"),
    [
        (in_wsla(FAST), [MEAN]),
        (in_wsla(joined("Not", compare("Speed", "Greater", 250))), [MEAN]),
        (in_wsla(joined("And", FAST, ROOMY)), [MEAN, MEMORY]),
        (
            in_wsla(compare("Prompt", "Less", 5)),
            ["the response time (p95) of getQuote is at most 800 ms over 1 h"],
        ),
        (
            in_wsla(compare("UpTimeRatio", "Greater", 0.999)),
            ["the availability of the service is at least 99.9% over 30 d"],
        ),
        (in_wsla(FAST, obliged="Us"), ["Speed < 250 milliseconds [it binds Us, not the provider]"]),
        (
            in_wsla(joined("Implies", ROOMY, FAST)),
            [
                "(AvailableMemory > 64 MB) implies (Speed < 250 milliseconds)"
                " [it depends on another condition]"
            ],
        ),
        (in_wsag('{"constraint": "ResponseTime LT 0.4"}'), [EVERY + "400 ms"]),
        (in_wsag("&lt;= 2s"), [EVERY + "2 s"]),
        (in_wsag("LT 2 seconds"), [EVERY + "2 s"]),
        (
            in_wsag("Latency_p99&lt;300ms AND ErrorRate &lt; 0.5%"),
            [
                "the response time (p99) of the service is at most 300 ms",
                "the error rate of the service is at most 0.5% over 30 d",
            ],
        ),
        (in_wsag('<Limit operator="lessEqual" value="90" unit="ms"/>'), [EVERY + "90 ms"]),
        (
            in_wsag("DiskLatency BETWEEN (1, 5)"),
            [
                "(DiskLatency >= 1) and (DiskLatency <= 5)"
                " [calls to the service do not show DiskLatency]"
            ],
        ),
        (
            in_wsag("as good as can be"),
            ["Latency: as good as can be [it is no comparison with a limit]"],
        ),
        (
            in_wsag("&lt; 1 s", "<a:QualifyingCondition>at night</a:QualifyingCondition>"),
            ["Latency < 1 s [it depends on a condition: at night]"],
        ),
    ],
    ids=lambda value: "" if isinstance(value, str) else value[0][:40],
)
def test_each_objective_is_understood_or_named_and_survives_both_exports(document, objectives):
    agreement = read_agreement("a.xml", document.encode())
    assert told(agreement) == objectives
    stored = read_agreement("a.yaml", levels_yaml(agreement).encode())
    assert stored.objectives == agreement.objectives
    assert told(read_agreement("b.xml", wsla(stored))) == objectives


def test_an_assumed_unit_is_a_warning():
    [warning] = read_agreement("a.xml", in_wsag("LT 200").encode("utf-16")).warnings
    assert str(warning) == "a.xml:2: 'o' has no unit, so 200 is read as milliseconds."


@pytest.mark.parametrize(
    "keys",
    [
        {"metric": "response_time", "limit": 0.03, "case": "S: a & b", "baseline": 0.02},
        {"metric": "response_time", "limit": 0.03, "case": "S: c", "percentile": 99.9},
        {
            "metric": "response_time",
            "limit": 2,
            "percentile": 1,
            "operation": "GET /a",
            "window": 90,
        },
        {"metric": "throughput", "limit": 12.5, "case": "S: c"},
        {"metric": "throughput", "limit": 12.5, "case": "S: c", "percentile": 100},
        {"metric": "availability", "limit": 0.9995, "window": 7 * DAY},
        {"metric": "availability", "limit": 0.01, "window": DAY},
        {"metric": "error_rate", "limit": 0.005, "window": DAY},
        {"reason": "we cannot see it", "terms": "Staff are polite."},
    ],
)
def test_our_own_objectives_come_back_from_wsla_and_yaml_unchanged(keys):
    agreement = Agreement(name="A", objectives=[Objective(name="o", **keys)])
    for content in (wsla(agreement), levels_yaml(agreement).encode()):
        [back] = read_agreement("a", content).objectives
        assert replace(back, wsla="") == agreement.objectives[0]


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ("response_time: fast", "a.yaml:3: 'response_time' is a time such as 250 ms"),
        ("availability: 99.9", "a share such as 99.5%"),
        ("throughput: 5", "needs a 'case'"),
        ("respons_time: 1", "Did you mean 'response_time'"),
        ("response_time: 1, percentile: 0.95", "from 1 to 100"),
    ],
)
def test_a_slip_in_the_native_form_is_named(objective, message):
    with pytest.raises(SpecificationError, match=message):
        read_agreement(
            "a.yaml", f"levels: A\nobjectives:\n- {{objective: o, {objective}}}".encode()
        )


def test_another_kind_of_file_is_refused():
    with pytest.raises(SpecificationError, match="no WSLA or WS-Agreement"):
        read_agreement("a.xml", b"<order/>")

import pytest

from certification.engine.processes.analysis.paths import analyse
from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.judging import report_of
from certification.engine.processes.partners import Partners
from tests.certification.engine.processes.making import (
    GET,
    REPLY,
    TIED,
    process_of,
    put,
    repeat,
    sequence,
    when,
)

TWO_WAYS = [
    "$in.o/n * 3 - $in.o/m = 100",
    "$in.o/price div 4 > 2.51 and $in.o/price < 10.06",
    "$in.o/n mod 7 = 3",
    "$in.o/n = $in.o/m + 4 and $in.o/m > 8",
    "$in.o/n != $in.o/m",
    "$in.o/n = '42'",
    "round($in.o/price) = 12",
    "$in.o/word = 'gold' and $in.o/rush = 'false'",
    "$in.o/word > 500",
    "$in.o/word = 'Żółć'",
    "starts-with($in.o/word, 'VIP') and string-length($in.o/word) = 5",
    "substring-after($in.o/word, '@') = 'example.org'",
    "concat($in.o/word, '!') = 'hi!'",
    "translate($in.o/word, 'yes', 'YES') = 'YES'",
    "starts-with($in.o/code, 'C')",
    "not($in.o/note)",
    "$in.o/cash > 10",
    "count($in.o/item) > 2",
    "$in.o/item[2] = 9",
    "$in.o/item[. > 100]",
    "sum($in.o/item) > 50",
    "$in.o/@kind = 'trade'",
    "$in.o/gift/@xsi:nil = 'true'",
    "$in.o/*[local-name() = 'm'] = 33",
    "$in.o//m = 33",
]
NEVER = [
    "$in.o/n > 5 and $in.o/n < 6",
    "$in.o/n > 3000000000",
    "count($in.o/item) > 5",
    "$in.o/rush = 'yes'",
    "$in.o/t:n",
    "$i = 1",
]
# Each can be true, though perhaps by no values that the search finds.
NOT_TO_BE_RULED_OUT = [
    "$in.o/item = 1 and $in.o/item = 2",
    "$in.o/rush != 'true' and $in.o/rush != 'false'",
    "$in.o/n = 7 and $in.o/n != '7'",
    "$in.o/word > 1 = false() and $in.o/word <= 1 = false()",
    "normalize-space($in.o/word) = 'a' and $in.o/word != 'a'",
    "x:secret() = 5",
]


def branches(found):
    return [each["branches"] for each in found["paths"]]


@pytest.mark.parametrize("condition", TWO_WAYS)
def test_valid_values_are_found_for_both_arms(condition):
    assert sorted(branches(analyse(process_of(when(condition))))) == [["If:else"], ["If:then"]]


@pytest.mark.parametrize("condition", NEVER)
def test_what_no_valid_message_can_reach_is_dead(condition):
    found = analyse(process_of(when(condition, '<empty name="Never"/>')))
    assert found["dead"] == {"branches": ["If:then"], "activities": ["Never"]}
    assert [each["branches"] for each in found["infeasible"]] == [["If:then"]]


@pytest.mark.parametrize("condition", NOT_TO_BE_RULED_OUT)
def test_nothing_is_ruled_out_without_proof(condition):
    found = analyse(process_of(when(condition)))
    assert (found["dead"]["branches"], found["infeasible"]) == ([], [])


def test_a_race_is_not_ruled_out_because_our_own_order_misses_it():
    found = analyse(process_of(f"<flow>{when('$i = 1')}{put('1', '$i')}</flow>"))
    assert (found["dead"]["branches"], found["infeasible"]) == ([], [])
    assert found["unreached"]["branches"] == ["If:then"]


def test_a_condition_is_traced_to_the_input_and_the_answers():
    body = put("$in.o/m * 2", "$i") + GET + when("$i + $num.n > 100")
    path = analyse(process_of(body), through=["If:then"])["paths"][0]
    assert path["conditions"] == ["$Start.o/m * 2 + $Get.n > 100"]
    assert path["steps"][0]["values"]["o"]["m"] * 2 + path["steps"][1]["values"]["n"] > 100


def test_a_path_is_infeasible_though_each_of_its_branches_is_alive():
    process = process_of(when("$in.o/n > 10", name="A") + when("$in.o/n > 20", name="B"))
    found = analyse(process)
    assert [each["branches"] for each in found["infeasible"]] == [["A:else", "B:then"]]
    assert (len(found["paths"]), found["dead"]["branches"]) == (3, [])
    assert analyse(process, through=["A:else", "B:then"])["through"] == "infeasible"


def test_loops_are_bounded():
    process = process_of(repeat("$i < $in.o/m", put("$i + 1", "$i")))
    assert sorted(each.count("Loop:again") for each in branches(analyse(process))) == [0, 1, 2]


def covered(process):
    report = report_of(Partners(process), cases := Generator(process).for_branches())
    assert report["verdict"] == "passed"
    return len(cases), [key for key, is_hit in report["coverage"]["branches"].items() if not is_hit]


def test_a_branch_in_a_late_round_is_reached():
    body = repeat("$i < $in.o/m", sequence(put("$i + 1", "$i"), when("$i = 6")))
    assert covered(process_of(body)) == (1, [])


def test_a_loop_that_the_usual_answer_never_ends_is_left():
    assert covered(process_of(repeat("$num.n != 77", GET)))[1] == []


def test_a_process_that_serves_for_ever_is_left_waiting():
    message = f'<onMessage partnerLink="client" operation="tell">{TIED}<empty/></onMessage>'
    pick = f"<pick>{message}<onAlarm><for>'P1D'</for><empty/></onAlarm></pick>"
    assert covered(process_of(REPLY + repeat("true()", pick), reply="")) == (1, ["Loop:leave"])


def test_values_are_made_to_agree_where_a_correlation_needs_it():
    call = GET.replace(
        "/>", '><correlations><correlation set="c" pattern="request"/></correlations></invoke>'
    )
    assert covered(process_of(put("$in.o/m + 3", "$num.n") + call + when("$num.n > 4")))[1] == []


def test_thirty_decisions_are_covered_without_listing_their_paths():
    fields = "".join(f'<xs:element name="f{n}" type="xs:int"/>' for n in range(30))
    body = "".join(when(f"$in.o/f{n} > {n + 5}", put("$i + 1", "$i"), f"D{n}") for n in range(30))
    assert covered(process_of(body, fields=fields)) == (2, [])
    generator = Generator(
        process_of(body + when("$i = 17") + when("$i > 30", name="Z"), fields=fields)
    )
    assert any("If:then" in each.expected.path for each in generator.for_branches())
    assert generator.reach["dead"]["branches"] == ["Z:then"]

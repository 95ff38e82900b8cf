import pytest
from axe_playwright_python.sync_playwright import Axe
from lxml import html as parsing

from certification.engine.reports.html import html
from tests.certification.engine.toys import Raw, Tank
from tests.support.auditions import report_of

SECRET = "open-sesame-42"
MARKUP = '</pre><script>alert(1)</script><img src="/x">\u202e\x00'
SUITE = """
suite: One
cases:
  - case: a tank is opened and read
    steps:
      - {call: open, inputs: {label: =params.key}, set: {token: result.token}}
      - {call: gauge, inputs: {token: =token}}
"""


class Crashing(Tank):
    FILES = {"one.yaml": SUITE}

    def gauge(self, tank):
        raise Raw(500, "text/html", f"{MARKUP} {tank['label']}")


@pytest.fixture(scope="module")
def page():
    with Crashing().served() as url:
        report = report_of(Crashing().files(), url, strategies=("suite",), params={"key": SECRET})
    return html(f"Tank {MARKUP}", report)


def test_a_finding_is_told_with_its_messages_and_a_way_to_replay_it(page):
    [finding] = parsing.fromstring(page).xpath("//section[@id='findings']/article")
    calls = finding.xpath("ol/li/details/summary/code/text()")
    assert [each.partition("(")[0] for each in calls] == ["open", "gauge"]
    assert finding.xpath("ol/li[2]//pre/b/text()")[1] == "500 Internal Server Error"
    script, suite = finding.xpath("details/pre/text()")
    assert ("curl " in script, "call: gauge" in suite) == (True, True)


def test_secrets_are_masked_and_the_services_markup_stays_text(page):
    tree = parsing.fromstring(page)
    assert SECRET not in page
    [answer] = tree.xpath("//article//pre[starts-with(b, '500')]")
    assert "<script>alert(1)</script>" in answer.text_content()
    assert answer.text_content().endswith("\\u202e\\x00 •••")
    assert tree.xpath("//script | //*[@src] | //*[@href][not(starts-with(@href, '#'))]") == []


def test_the_page_is_styled_and_accessible_in_the_dark_and_prints_light(page, chromium):
    with chromium.new_page(color_scheme="dark", viewport={"width": 320, "height": 600}) as tab:
        tab.set_content(page)
        paper = "getComputedStyle(document.body).backgroundColor"
        assert tab.evaluate(paper) == "rgb(14, 15, 23)"
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert tab.evaluate("document.documentElement.scrollWidth") == 320
        assert [each["id"] for each in Axe().run(tab).response["violations"]] == []
        tab.emulate_media(media="print")
        assert tab.evaluate(paper) == "rgb(255, 255, 255)"

"""A report as JUnit XML, for pipelines."""

from lxml import etree

from certification.engine.reports.text import headline, story
from certification.engine.results import Report
from registry.descriptions.wording import printable


def junit(name: str, report: Report) -> bytes:
    """A `must` finding is a failure and a doubt an error, so only a pass shows as green."""
    root = etree.Element("testsuites")
    suite = etree.SubElement(root, "testsuite", name=printable(name), time=str(report.seconds))

    def add(group: str, title: str, tag: str = "", message: str = "", text: str = "") -> None:
        case = etree.SubElement(
            suite, "testcase", classname=printable(f"{name}.{group}"), name=printable(title)
        )
        if tag:
            attributes = {"message": printable(message)} if message else {}
            etree.SubElement(case, tag, attributes).text = text

    for each in report.findings:
        told = story(headline(each), each.steps)
        if each.level == "must":
            add("finding", each.key, "failure", headline(each), told)
        else:
            add("advice", each.key, "system-out", text=told)
    for doubt in report.doubts:
        tag = "skipped" if report.verdict == "failed" else "error"
        add("unverified", doubt.message, tag, doubt.message, story(doubt.message, doubt.steps))
    for item in report.coverage:
        add(item.kind, item.name, "" if item.status == "covered" else "skipped", item.reason)
    for element in (root, suite):
        element.set("tests", str(len(suite)))
        for attribute, tag in (
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ):
            element.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)

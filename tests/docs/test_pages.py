"""What the manual points to is there. tests/drills/test_manual.py runs its examples."""

import re

import pytest

from tests.docs.pages import CHECKOUT, PAGES, examples_in, name_of, prose_of

every_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links_of(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@every_page
def test_every_link_leads_to_a_page_and_a_heading(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    readme = CHECKOUT / "README.md"
    assert set(PAGES) - {readme} - {path for path, _ in links_of(readme)} == set()


def test_the_code_that_the_methods_page_names_exists():
    paths = re.findall(r"`([\w/]+(?:/|\.py))`", prose_of(CHECKOUT / "docs/methods.md"))
    roots = (CHECKOUT, CHECKOUT / "certification/engine")
    assert len(paths) > 20
    assert [p for p in paths if not any((root / p.lstrip("/")).exists() for root in roots)] == []


def test_every_example_is_run_or_is_given_to_something_that_is():
    tests = "".join(path.read_text() for path in (CHECKOUT / "tests").rglob("*.py"))
    idle = []
    for page in PAGES:
        examples = examples_in(page)
        commands = " ".join(each.text for each in examples if each.language == "sh")
        for language, title, text in examples:
            if title:
                used = f'example("{title}")' in tests or title.split("/")[0] in commands
            else:
                used = language in ("sh", "python", "text", "mermaid")
            idle += [] if used else [f"{name_of(page)}: {text[:40]}"]
    assert idle == []

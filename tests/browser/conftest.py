import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture
def page(chromium):
    with chromium.new_context() as context:
        page, complaints = context.new_page(), []
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: "Security Policy" in line.text and complaints.append(line))
        yield page
    assert not complaints

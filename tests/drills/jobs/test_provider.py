"""A provider certifies a FastAPI service, and adds the run to its pipeline."""

import re
import shlex
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press, search, shows, sign_up
from tests.drills.jobs.lockers import lockers, served
from tests.support.portals import AUDITION

pytestmark = pytest.mark.timeout(600)

CRASH = "collect_parcel answered with status 500"


def test_from_a_mistyped_address_and_a_fault_to_a_certificate_and_a_pipeline(portal, browse):
    page, visitor = browse(), browse()
    with served(app := lockers()) as url:
        sign_up(page, portal, "Locker Co")
        submit_with_a_mistyped_address(page, url)
        correct_the_address_and_read_the_finding(page, url)
        visitor.goto("/directory/")
        shows(visitor, "No service is listed yet")

        app.state.is_mended = True
        replay_and_pass(page)
        search(visitor, "lockers")
        expect(visitor.get_by_role("link", name="Parcel lockers")).to_be_visible()

        step = pipeline_step(page, portal)
        passed = step()
        assert (passed.returncode, "Certified: " in passed.stdout) == (0, True), passed
        app.state.is_mended = False
        failed = step()
        assert (failed.returncode, CRASH in failed.stdout) == (1, True), failed
        assert CRASH in (portal.folder / "audition.xml").read_text()
    follow(page, "Home")
    shows(page, "The certificate of Parcel lockers is suspended")


def submit_with_a_mistyped_address(page, url):
    follow(page, "Add your service")
    page.get_by_label("address of a live document").fill(f"{url}/openapi.json")
    page.get_by_label("Endpoint", exact=True).fill(f"{url}/api")
    page.get_by_label("safe to test").check()
    press(page, "Submit for audition")
    expect(page.get_by_role("heading", name="Inconclusive")).to_be_visible()
    expect(page.locator(".verdict")).to_contain_text("Check its address")
    expect(page.locator(".finding")).to_have_count(0)


def correct_the_address_and_read_the_finding(page, url):
    follow(page, "Change")
    page.get_by_label("Endpoint", exact=True).fill(url)
    press(page, "Save and run again")
    expect(page.get_by_role("heading", name="Failed")).to_be_visible()
    finding = page.locator(".finding", has_text=CRASH)
    expect(finding.locator("summary")).to_contain_text(["deposit", "collect", "collect"])


def replay_and_pass(page):
    page.locator(".finding", has_text=CRASH).get_by_role("button", name="Replay").click()
    shows(page, "The fault did not recur")
    follow(page, "Parcel lockers")
    press(page, "Run again")
    follow(page, "View the certificate")
    expect(page.locator(".diploma")).to_contain_text("provided by Locker Co")


def pipeline_step(page, portal):
    """The command that the service's page hands over, with a token made as it says."""
    follow(page, "See the service")
    follow(page, "Pipeline")
    _, *words = shlex.split(page.locator(".copy code", has_text="audition submit").inner_text())
    follow(page, "Make a token")
    page.get_by_label("Name", exact=True).fill("Pipeline")
    press(page, "Make the token")
    token = page.get_by_text(re.compile(r"^aud_[\w-]{20,}$")).inner_text()
    options = {"env": portal.environment | {"AUDITION_TOKEN": token}, "cwd": portal.folder}
    return lambda: subprocess.run([AUDITION, *words], capture_output=True, text=True, **options)

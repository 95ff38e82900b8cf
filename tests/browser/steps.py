"""What visitors do, and what they must see."""

import re

from playwright.sync_api import expect

from portal.demo.examples.catalogue import EXAMPLES


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def uploads(files):
    return [{"name": name, "mimeType": "text/plain", "buffer": each} for name, each in files]


def sign_up(page, portal, organisation="Acme Books", email="ada@example.org"):
    page.goto(portal.url)
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Organisation").fill(organisation)
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill("correct horse staple")
    page.get_by_role("button", name="Sign up").click()


def submit(page, examples, slug):
    page.get_by_role("link", name="Submit a service").click()
    page.get_by_label("Files or a zip").set_input_files(
        list(EXAMPLES[slug].specification.iterdir())
    )
    page.get_by_label("Endpoint", exact=True).fill(examples.endpoint(slug))
    page.get_by_label("safe to test").check()
    page.get_by_label("Name", exact=True).fill(EXAMPLES[slug].title)
    page.get_by_role("button", name="Submit for audition").click()
    page.wait_for_url("**/runs/*/")
    page.evaluate("window.neverReloaded = true")


def search(page, words):
    page.get_by_role("link", name="Directory").first.click()
    page.get_by_label("Search the directory").fill(words)
    page.get_by_role("button", name="Search").click()
    page.wait_for_url("**/directory/?q=*")


def submit_a_correct_and_a_faulty_service(page, portal, examples):
    sign_up(page, portal)
    submit(page, examples, "library")
    expect(page.locator("#status.running progress")).to_have_attribute(
        "value", re.compile("^[1-9]")
    )
    expect(page.get_by_role("link", name="View the certificate")).to_be_visible()
    assert page.evaluate("window.neverReloaded")
    page.get_by_role("link", name="View the certificate").click()
    expect(page.locator(".diploma")).to_contain_text("provided by Acme Books")
    expect(page.locator(".diploma")).to_contain_text(portal.url)
    search(page, "riverside")
    expect(page.get_by_role("link", name="Riverside Library")).to_be_visible()

    submit(page, examples, "library-lends-when-suspended")
    expect(page.get_by_role("heading", name="Failed")).to_be_visible()
    assert page.evaluate("window.neverReloaded")
    musts = page.locator(".finding .badge.must").count()
    expect(page.locator("#announcer")).to_contain_text(f"Failed. Findings: {musts}.")
    finding = page.locator(".finding", has_text="borrow was accepted in state 'suspended'").first
    finding.locator("summary").last.click()
    expect(finding.locator("details[open]")).to_contain_text("borrowResponse")
    search(page, "library")
    expect(page.get_by_role("link", name="Riverside Library")).to_be_visible()
    expect(page.get_by_role("link", name="Hilltop Library")).to_have_count(0)

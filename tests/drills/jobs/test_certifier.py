"""A certifier works through a queue of 50, and follows one application to its revocation."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press, shows, uploads
from tests.drills.jobs.rates import FEW_CALLS, Banks, apply, publish
from tests.drills.programmes import assemble
from tests.support.servers import serve

WRONG, LOCKED = {"3", "17", "28", "44"}, {"8", "21", "36"}
SPOT_CHECKS = b"suite: Spot checks\ncases: [{case: it has a rate, steps: [{call: lev}]}]"


@pytest.fixture
def variables():
    return FEW_CALLS


def is_at(page, heading):
    expect(page.locator("h1")).to_contain_text(heading)
    page.wait_for_load_state()


def approve_the_routine_ones(lab):
    lab.goto("/")
    follow(lab, "Reviews")
    expect(lab.locator("#queue tbody tr")).to_have_count(50)
    expect(lab.get_by_role("row", name="Bank 3 Acme")).to_contain_text("FX-1 failed")
    expect(lab.get_by_role("row", name="Bank 8 Acme")).to_contain_text("untested")
    follow(lab, "Approve the routine ones")
    expect(lab.get_by_role("checkbox", checked=True)).to_have_count(43)
    lab.get_by_label("Bank 50 against").uncheck()
    lab.get_by_role("button", name="Issue the certificates").click(timeout=300_000)
    shows(lab, "42 certificates issued.")


def reject_the_failed_ones_by_keyboard(lab):
    follow(lab, "Failed 4")
    follow(lab, "Bank 3")
    for name in sorted(WRONG, key=int):
        is_at(lab, f"Bank {name} Awaits a decision")
        lab.keyboard.press("Alt+r")
        expect(lab.get_by_label("Reason")).to_be_focused()
        expect(lab.get_by_label("Reason")).to_have_value("Failed: FX-1 A euro buys 1.96 leva.")
        lab.keyboard.press("Tab")
        lab.keyboard.press("Enter")
        shows(lab, f"Bank {name} is rejected.")
    shows(lab, "None of this kind is left")
    follow(lab, "Show all")


def approve_by_keyboard(lab, name):
    expect(lab.get_by_role("link", name="Approve", exact=True)).to_be_visible()
    lab.wait_for_load_state()
    lab.keyboard.press("Alt+a")
    expect(lab.get_by_role("button", name="Issue the certificate")).to_be_focused()
    lab.keyboard.press("Enter")
    shows(lab, f"{name} is certified.")


def settle_the_inconclusive_ones(lab, provider, banks):
    follow(lab, "Inconclusive 3")
    follow(lab, "Bank 8")
    is_at(lab, "Bank 8")
    provider.goto(lab.url)
    lab.get_by_label("Message").fill("Why is the list locked?")
    press(lab, "Ask the provider")
    is_at(lab, "Awaits an answer")
    shows(provider, "Why is the list locked?")
    lab.keyboard.press("Alt+n")

    is_at(lab, "Bank 21")
    banks.locked.remove("21")
    follow(lab, "Run again")
    press(lab, "Run again")
    shows(lab, "Before you approve: 1 earlier attempt did not pass.")
    approve_by_keyboard(lab, "Bank 21")

    is_at(lab, "Bank 36")
    follow(lab, "Reject")
    lab.get_by_label("Reason").fill("Give us a key to the list.")
    press(lab, "Reject the application")
    shows(lab, "None of this kind is left")

    provider.get_by_label("Message").fill("It is for customers only.")
    press(provider, "Send to the certifier")
    follow(lab, "Bank 8")
    shows(lab, "It is for customers only.")
    follow(lab, "Waive")
    lab.get_by_label("Reason").fill("Seen with a key.")
    press(lab, "Waive")
    approve_by_keyboard(lab, "Bank 8")
    follow(provider, "View the certificate")
    shows(provider, "Reason: Seen with a key.")


def look_closer_at_the_last(lab):
    follow(lab, "Show all")
    follow(lab, "Bank 50")
    follow(lab, "Add tests")
    lab.get_by_label("Files or a zip").set_input_files(uploads([("spot.yaml", SPOT_CHECKS)]))
    press(lab, "Add and run")
    shows(lab, "Spot checks Passed")
    approve_by_keyboard(lab, "Bank 50")
    shows(lab, "Nothing awaits your decision")
    follow(lab, "Certificates")
    follow(lab, "Bank 50 1.0")
    shows(lab, "Spot checks (suite): passed")


def revoke(lab, provider, visitor):
    visitor.goto("/directory/")
    shows(visitor, "45 services")
    lab.goto(provider.url)
    follow(lab, "Revoke")
    lab.get_by_label("Reason").fill("The key was another's.")
    press(lab, "Revoke the certificate")
    shows(provider, "This certificate is revoked")
    shows(visitor, "44 services")


@pytest.mark.timeout(900)
def test_a_certifier_works_through_a_queue_of_fifty(portal, browse):
    _, body, certifier, applicant = assemble(portal)
    version, banks = publish(portal, body), Banks(WRONG, LOCKED)
    with serve(banks) as url:
        for number in range(1, 51):
            apply(portal, applicant, version, url, number)
        lab, provider = browse(certifier), browse(applicant)
        lab.goto("/reviews/")
        expect(lab.locator("#stages")).to_contain_text("To decide 50", timeout=600_000)
        approve_the_routine_ones(lab)
        reject_the_failed_ones_by_keyboard(lab)
        settle_the_inconclusive_ones(lab, provider, banks)
        look_closer_at_the_last(lab)
        revoke(lab, provider, browse())

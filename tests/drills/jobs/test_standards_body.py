"""An organisation becomes a standards body, and publishes an interface with a drawing."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press, shows, sign_up, uploads
from tests.drills.jobs.lockers import HEAVIEST, lockers, served

pytestmark = pytest.mark.timeout(600)

DRAWING = b"""@startuml Delivery
[*] --> empty
empty --> held : courier deposits [it fits]
held --> held : courier deposits [it fits]
held --> held : get parcel
held --> empty : collect parcel
@enduml
"""


def test_from_asking_the_operator_to_a_certified_implementer(portal, browse):
    body, operator, provider, app = browse(), browse(), browse(), lockers()
    sign_up(body, portal, "Locker Guild", "guild@example.org")
    become_a_body(body, operator, portal)
    draft(body, json.dumps(app.openapi()).encode())
    add_a_requirement(body)
    close_the_gaps(body)
    try_and_publish(body)

    app.state.is_mended = True
    with served(app) as url:
        sign_up(provider, portal, "Locker Co")
        claim_and_certify(provider, url)
    follow(body, "Implementers")
    expect(body.get_by_role("row", name="Locker Co")).to_contain_text("Valid")
    shows(body, "LOCK-1")


def become_a_body(body, operator, portal):
    follow(body, "Standards")
    follow(body, "Become a standards body")
    body.get_by_label("Why").fill("We publish the locker interface.")
    press(body, "Ask the operator")
    shows(body, "Your request waits for a domain")
    follow(body, "Home")
    shows(body, "You have asked to be a standards body")

    operator.goto(re.search(r"/accounts/invitations/\S+", portal.log.read_text())[0])
    operator.get_by_label("Organisation").fill("Portal")
    operator.get_by_label("Email").fill("operator@example.org")
    operator.get_by_label("Password").fill("correct horse staple")
    press(operator, "Create the account")
    follow(operator, "Locker Guild")
    operator.get_by_label("Domain").fill("lockers.example")
    press(operator, "Vouch for it")
    press(operator, "Grant: standards body")
    shows(operator, "It is granted")


def draft(body, interface):
    follow(body, "Name your standard")
    body.get_by_label("Name", exact=True).fill("Locker API")
    press(body, "Go on to its files")
    files = [("openapi.json", interface), ("delivery.puml", DRAWING)]
    body.get_by_label("Version").fill("1.0")
    body.get_by_label("Files or a zip").set_input_files(uploads(files))
    press(body, "Save the draft")


def add_a_requirement(body):
    follow(body, "List the requirements")
    follow(body, "Add a requirement")
    body.get_by_label("Id", exact=True).fill("LOCK-1")
    body.get_by_label("Text").fill("A parcel that fits a locker is taken in.")
    press(body, "Save")
    shows(body, "1 with no test")


def close_the_gaps(body):
    follow(body, "Publish")
    follow(body, "Close the gaps of Delivery")
    follow(body, "Say what its labels mean")
    label = body.get_by_role("group", name="courier deposits")
    label.get_by_role("button", name="deposit_parcel").click()
    label.get_by_label("Set").fill("parcel: result.id")
    label.get_by_label("Requirement").fill("LOCK-1")
    body.get_by_label("it fits").fill(f"grams <= {HEAVIEST}")
    body.get_by_label("Variables").fill("parcel: null")
    body.get_by_label("Inputs of every call").fill("parcel_id: =parcel")
    press(body, "Save")
    shows(body, "Lint found nothing amiss")


def try_and_publish(body):
    follow(body, "Mock")
    press(body, "Run the tests")
    shows(body, "The whole specification Passed")
    follow(body, "Publish")
    expect(body.locator("main")).not_to_contain_text("No test checks")
    press(body, "Publish for good")
    shows(body, "Locker API 1.0 Published")


def claim_and_certify(provider, url):
    follow(provider, "Standards")
    follow(provider, "Locker API")
    provider.get_by_role("link", name="Claim").click()
    provider.get_by_label("Endpoint", exact=True).fill(url)
    provider.get_by_label("safe to test").check()
    press(provider, "Claim it and practise")
    expect(provider.locator(".verdict")).to_contain_text("Passed")
    follow(provider, "Ask for certification")
    press(provider, "Start the certification run")
    follow(provider, "View the certificate")
    expect(provider.locator(".diploma")).to_contain_text("lockers.example")

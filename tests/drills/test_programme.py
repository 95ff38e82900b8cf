"""A certification programme on a whole portal: in browsers, and from pipelines."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import psycopg
import pytest
from playwright.sync_api import expect

from tests.certifiers import SPOT_CHECKS, postage
from tests.portals import ALLOW_LOOPBACK, AUDITION, Portal
from tests.support.processes import wait_until

pytestmark = pytest.mark.timeout(600)
expect.set_options(timeout=60_000)


def renew_token(portal, session, scope):
    page = portal.post_form(session, "/accounts/tokens/", name=scope, days=1, scopes=scope)
    session.headers["Authorization"] = "Bearer " + re.search(r"aud_[\w-]+", page.text)[0]


def assemble(portal):
    """Sessions of the operator, a body, a certifier and a provider."""
    operator, *others = map(portal.sign_up, ("Operator", "Guild", "Lab", "Acme"))
    portal.make_operator(operator)
    renew_token(portal, operator, "operator")
    for name, capacity in (("Guild", "body"), ("Lab", "certifier")):
        [found] = portal.results(f"operator/organisations/?q={name}", operator)
        url = f"{portal.url}/api/v1/operator/organisations/{found['id']}"
        operator.put(f"{url}/domain/", {"domain": f"{name.lower()}.example"}).raise_for_status()
        operator.post(f"{url}/grant/", {"capacity": capacity}).raise_for_status()
    return operator, *others


def uploads(files):
    return [{"name": name, "mimeType": "text/plain", "buffer": each} for name, each in files]


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


@pytest.fixture
def browsers(tmp_path, chromium):
    """The body's, the certifier's, the provider's and a visitor's, each with its own cookies."""
    with ExitStack() as stack:
        stack.enter_context((portal := Portal(tmp_path, *ALLOW_LOOPBACK)).started())
        pages, complaints = [], []
        for session in (*assemble(portal)[1:], None):
            context = stack.enter_context(chromium.new_context(base_url=portal.url))
            cookies = session.cookies.items() if session else ()
            context.add_cookies([{"name": n, "value": v, "url": portal.url} for n, v in cookies])
            pages.append(page := context.new_page())
            page.on("pageerror", complaints.append)
            page.on("console", lambda line: "Policy" in line.text and complaints.append(line))
        yield pages
    assert not complaints


def test_from_publishing_through_review_to_revocation(browsers, examples):
    body, lab, provider, visitor = browsers
    visitor.goto("/directory/")
    lab.goto("/reviews/")
    shows(lab, "Nothing awaits your decision")

    body.goto("/standards/new/")
    body.get_by_label("Name", exact=True).fill("Postage rates")
    body.get_by_label("A certifier reviews each application").check()
    body.get_by_label("Lab").check()
    press(body, "Go on to its files")
    body.get_by_label("Files or a zip").set_input_files(uploads(postage()))
    press(body, "Save the draft")
    follow(body, "Publish")
    press(body, "Publish for good")
    shows(body, "Published")
    version = body.url
    body.goto(f"{version}implementers/")

    examples.switch("postage", "postage-overcharges")
    provider.goto(version)
    follow(provider, "Claim the whole specification")
    provider.get_by_label("Endpoint", exact=True).fill(examples.endpoint("postage"))
    provider.get_by_label("safe to test with side effects").check()
    press(provider, "Claim it and practise")
    expect(provider.locator(".verdict")).to_contain_text("Failed")
    shows(provider, "POST-2")
    examples.switch("postage", "postage")
    follow(provider, "Ask for certification")
    press(provider, "Start the certification run")
    expect(provider.locator(".verdict")).to_contain_text("Passed")
    provider.locator(".crumbs").get_by_role("link", name="Postage rates").click()
    follow(provider, "See the application")

    follow(lab, "Postage rates")
    shows(lab, "All attempts 1")
    shows(lab, "1 point neither met nor waived: POST-6")
    lab.get_by_label("Message").fill("Which currency?")
    press(lab, "Ask the provider")
    shows(provider, "Which currency?")
    provider.get_by_label("Message").fill("Euros, always.")
    press(provider, "Send to the certifier")
    shows(lab, "Euros, always.")
    follow(lab, "Waive POST-6")
    lab.get_by_label("Reason").fill("Checked by hand.")
    press(lab, "Waive")
    follow(lab, "Add tests")
    lab.get_by_label("Files or a zip").set_input_files(uploads([("spot.yaml", SPOT_CHECKS)]))
    press(lab, "Add and run")
    shows(lab, "Spot checks Passed")
    follow(lab, "Approve")
    press(lab, "Issue the certificate")

    shows(provider, "Certified and listed")
    shows(body, "Valid")
    shows(visitor, "Certified · suite · 1 waiver")
    follow(provider, "View the certificate")
    for text in ("Reason: Checked by hand.", "Spot checks (suite): passed", "guild.example"):
        shows(provider, text)

    follow(lab, "View the certificate")
    follow(lab, "Revoke")
    lab.get_by_label("Reason").fill("The prices changed.")
    press(lab, "Revoke the certificate")
    shows(provider, "This certificate is revoked")
    shows(body, "Revoked")
    shows(visitor, "No service is listed yet")


def command(portal, session, *words):
    token = session.headers["Authorization"].removeprefix("Bearer ")
    variables = portal.environment | {"AUDITION_PORTAL": portal.url, "AUDITION_TOKEN": token}
    options = {"env": variables, "cwd": portal.folder, "capture_output": True, "text": True}
    done = subprocess.run([AUDITION, *words], **options)
    return done.returncode, done.stdout + done.stderr


def at_once(postgres_url, *calls):
    """Holds the services' rows until every call is waiting for them."""
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with ThreadPoolExecutor() as threads, psycopg.connect(postgres_url) as database:
        database.execute("SELECT id FROM services_service FOR UPDATE")
        answers = [threads.submit(each) for each in calls]
        wait_until(lambda: database.execute(waiting).fetchone()[0] >= len(calls), 60, "the calls")
    return [each.result() for each in answers]


def test_a_pipeline_applies_and_two_certifiers_give_one_decision(tmp_path, examples, postgres_url):
    (files := tmp_path / "postage").mkdir()
    for name, content in postage():
        (files / name).write_bytes(content)
    with (portal := Portal(tmp_path, *ALLOW_LOOPBACK, DATABASE_URL=postgres_url)).started():
        operator, body, lab, provider = assemble(portal)
        api, [known] = (
            f"{portal.url}/api/v1",
            portal.results("operator/organisations/?q=Lab", operator),
        )
        terms = {"name": "Postage rates", "needs_review": True, "certifiers": [known["id"]]}
        body.post(f"{api}/standards/", json=terms).raise_for_status()
        assert command(portal, body, "publish", files)[0] == 0

        claim = "--standard", "postage rates", "--endpoint", examples.endpoint("postage")
        examples.switch("postage", "postage-overcharges")
        status, told = command(portal, provider, "submit", "--service", "Post", *claim)
        assert (status, "(POST-2)\n  1. quote(" in told) == (1, True), told
        examples.switch("postage", "postage")
        status, told = command(portal, provider, "submit", "--service=Post", "--certifier=Lab")
        assert (status, "The certifier decides" in told) == (0, True), told

        review = f"{api}/reviews/{portal.results('reviews/', lab)[0]['id']}"
        points = lab.get(f"{review}/evidence/").json()["parts"][0]["points"]
        waiver = {"points": [each["id"] for each in points if each["blocks"]], "reason": "Seen."}
        seen = {"revision": lab.post(f"{review}/waivers/", json=waiver).json()["revision"]}
        colleague, link = (
            portal.sign_up("Colleague"),
            lab.post(f"{api}/invitations/").json()["link"],
        )
        portal.post_form(colleague, link.removeprefix(portal.url))
        renew_token(portal, colleague, "reviews")
        approvals = (partial(each.post, f"{review}/approve/", seen) for each in (lab, colleague))
        answers = at_once(postgres_url, *approvals)
        assert sorted(each.status_code for each in answers) == [200, 400]
        assert "has been approved by" in "".join(each.text for each in answers)
        [certificate] = portal.results("certificates/")

        status, told = command(portal, provider, "submit", "--service=Post", "--release=2")
        assert (status, "Add --revoke" in told) == (2, True), told
        page = f"/certificates/{certificate['id']}/"
        assert command(portal, operator, "rotate-key")[0] == 0
        provider.post(f"{api}{page}publicity/", {"public": True}).raise_for_status()
        verify = "verify", portal.url + page, "--evidence", f"{api}{page}evidence/"
        assert command(portal, provider, *verify)[0] == 0
        lab.post(f"{api}{page}suspend/", {"reason": "Under inquiry."}).raise_for_status()
        status, told = command(portal, provider, *verify)
        assert (status, "is suspended. Under inquiry." in told) == (1, True), told

        own = files, "--endpoint", examples.endpoint("postage-writes-local-dates")
        examples.switch("postage-writes-local-dates", "postage")
        status, told = command(portal, provider, "submit", *own, "--allow-side-effects")
        assert (status, "Certified: " in told) == (0, True), told

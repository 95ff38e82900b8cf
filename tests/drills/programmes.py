"""The parties of a certification programme on a whole portal."""

import re
import subprocess

from tests.support.portals import AUDITION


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


def command(portal, session, *words):
    token = session.headers["Authorization"].removeprefix("Bearer ")
    variables = portal.environment | {"AUDITION_PORTAL": portal.url, "AUDITION_TOKEN": token}
    options = {"env": variables, "cwd": portal.folder, "capture_output": True, "text": True}
    done = subprocess.run([AUDITION, *words], **options)
    return done.returncode, done.stdout + done.stderr

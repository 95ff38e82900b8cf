"""Text that could pass for markup or code, planted in every field and read in every output."""

import ast
import io
import json
import re
import subprocess
import zipfile
from contextlib import contextmanager
from ipaddress import ip_network

import pytest
from django.apps import apps
from django.db import models
from django.db.models.signals import pre_save
from django.test import Client
from lxml import etree, html
from pypdfium2 import PdfDocument

from portal.accounts import outbox
from portal.accounts.models import AuditEntry, Mail, Organisation
from portal.demo.seeding import reading_of
from registry.standards.models import Standard
from tests.actors.providers import auditioned, owner, submitted  # noqa: F401
from tests.frontend.access.cast import assemble
from tests.frontend.access.routes import AREAS, readable
from tests.support.servers import serve

pytestmark = pytest.mark.usefixtures("short_auditions")

AWKWARD = "\"' plant=1 ><plant/>&lt;\r\nPlant: 1"
IN_CODE = "\"\"\"'''\\\n$(touch plant)`touch plant`;\nimport plant #"
WORDS = {"name", "description", "release", "reason", "note", "notice", "strategy", "tool", "number"}
WORDS |= {"coverage", "message", "summary", "failure", "refusal", "ending", "obstacle", "subject"}
WORDS |= {"text", "title", "documentation", "value", "motive"}
# Files are parsed, and a planted specification stands in for them. `mail.send` makes the subject.
NOT_WORDS = re.compile(r"\w+File\.name|(StoredSuite|Assertions|Case)\.text|Mail\.subject")


def planted(row):
    """The row's free texts that lack it, with the awkward text before each."""
    return {
        field.name: (AWKWARD + value)[: field.max_length]
        for field in row._meta.concrete_fields
        if isinstance(field, models.CharField | models.TextField) and not field.choices
        if field.name in WORDS and not NOT_WORDS.match(f"{type(row).__name__}.{field.name}")
        if (value := getattr(row, field.name)) is not None and AWKWARD not in value
    }


@contextmanager
def planting():
    """As rows are saved, so that it flows on into certificates, mail, the log and UDDI."""

    def plant(instance, **_):
        if not isinstance(instance, Standard):  # the scenes find those by their names
            vars(instance).update(planted(instance))

    pre_save.connect(plant)
    try:
        yield
    finally:
        pre_save.disconnect(plant)
    for model in apps.get_models():
        if (
            model.__module__.startswith(("portal", "registry", "certification"))
            and model is not AuditEntry
        ):
            for row in list(model._base_manager.all()):
                if changes := planted(row):
                    model._base_manager.filter(pk=row.pk).update(**changes)


def active_parts(root):
    """What the planted text would have made, and what the content security policy forbids."""
    for each in root.iter(etree.Element):
        tag = each.tag.rpartition("}")[2]
        is_inline = tag == "script" and not each.get("src") and "json" not in each.get("type", "")
        if tag in ("plant", "style") or is_inline:
            yield f"<{tag}>"
        for name, value in each.items():
            is_code = name.endswith(("href", "src", "action")) and "javascript:" in value[:12]
            is_style = name == "style" and value not in ("document", "rpc")  # those are WSDL's
            if is_code or is_style or re.fullmatch("plant|on[a-z]+", name):
                yield f"<{tag} {name}>"


def flaws_in(name, kind, content):
    if "html" in kind:
        yield from active_parts(html.fromstring(content)) if content.strip() else ()
    elif "xml" in kind or name.endswith((".xml", ".wsla", ".svg", ".xmi")):
        yield from active_parts(etree.fromstring(content))
    elif kind == "application/json":
        json.loads(content)
    elif "pdf" in kind:
        text = "".join(page.get_textpage().get_text_range() for page in PdfDocument(content))
        yield from ["markup was obeyed"] * ("><plant/>&lt;" not in text)
    elif "zip" in kind:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from (e for e in archive.namelist() if e.startswith("/") or "../" in e)
    elif name.endswith(".py"):
        tree = ast.dump(ast.parse(content))
        yield from ["code was planted"] * ("alias(name='plant')" in tree)


def flaws_of(answer):
    content = b"".join(answer.streaming_content) if answer.streaming else answer.content
    if answer.status_code >= 500:
        yield f"status {answer.status_code}"
    if not re.search("default-src '(self|none)'(;|$)", rules := answer["Content-Security-Policy"]):
        yield "no policy"
    yield from re.findall(r"unsafe-\w+|\*|https?:", rules)
    yield from (name for name, value in answer.items() if "\n" in value or name == "Plant")
    name = getattr(answer, "filename", "") or answer.request["PATH_INFO"]
    yield from flaws_in(name, answer.get("Content-Type", "").partition(";")[0], content)


def browser_of(user):
    browser = Client()
    if user:
        browser.force_login(user)
    return browser


@pytest.mark.parametrize("name", AREAS)
def test_text_in_every_field_stays_text_at_every_address(db, settings, examples, request, name):
    settings.ALLOWED_NETWORKS = (ip_network("127.0.0.0/8"),)
    cast = assemble(examples)
    with planting():
        for each in Organisation.objects.all():
            each.save()
        values = AREAS[name].scene(cast)
    flaws = []
    for template, roles in readable(name).items():
        role = next((each for each in ("provider", "certifier", "body") if each in roles), roles[0])
        answer = browser_of(getattr(cast, role)).get(template.format_map(values))
        flaws += [f"{template}: {each}" for each in flaws_of(answer)]
    assert flaws == []

    mailbox = request.getfixturevalue("mailbox")
    written = Mail.objects.update(state=Mail.State.QUEUED)
    outbox.deliver_due()
    sent = [(each.get_content_type(), each["Plant"]) for each in mailbox.messages]
    assert sent == [("text/plain", None)] * written


def awkward_specification(text):
    def content(field):
        schema = {"type": "object", "required": [text], "properties": {text: field}}
        return {"content": {"application/json": {"schema": schema | {"description": text}}}}

    operation = {
        "operationId": f"op{text}",
        "summary": text,
        "description": text,
        "externalDocs": {"url": "javascript:plant()"},
        "requestBody": content({"type": "string", "enum": [text]}) | {"required": True},
        "responses": {"200": content({"type": "integer"}) | {"description": text}},
    }
    info = {"title": text[:90], "version": text[:40], "description": text}
    interface = {"openapi": "3.0.0", "info": info, "paths": {"/": {"post": operation}}}
    move = {"from": text, "to": f"{text}2", "call": f"op{text}", "requirement": "R"}
    documents = {
        "api.json": interface,
        "p.protocol.yaml": {"protocol": text, "initial": text, "transitions": [move]},
        "s.suite.yaml": {
            "suite": text,
            "cases": [{"case": text, "steps": [{"call": f"op{text}"}]}],
        },
        "audition.yaml": {"requirements": [{"id": "R", "text": text}]},
    }
    return [(name, json.dumps(each).encode()) for name, each in documents.items()]


def linked_from(browser, *starts):
    """Each answer that links lead to, without leaving these pages' own addresses."""
    waiting, seen = list(starts), set(starts)
    while waiting:
        yield (address := waiting.pop()), (answer := browser.get(address))
        if "html" in answer["Content-Type"] and answer.content:
            links = {
                each.partition("#")[0] for each in html.fromstring(answer.content).xpath("//@href")
            }
            waiting += (new := sorted(e for e in links - seen if e.startswith(starts)))
            seen.update(new)


def test_a_specifications_and_a_services_text_stays_text(owner, tmp_path):  # noqa: F811
    text = AWKWARD + IN_CODE
    said = 200, "application/json", json.dumps({text: text}), {"Said": AWKWARD[:20]}
    with serve(lambda call: said) as url:
        service = submitted(owner, url, reading_of(*awkward_specification(text)))
        run = auditioned(service)
        for finding in run.findings.all():
            subprocess.run(
                ["sh", "-c", finding.curl], cwd=tmp_path, capture_output=True, check=True
            )
    assert (run.verdict, list(tmp_path.iterdir())) == ("failed", [])

    pages = service.get_absolute_url(), run.get_absolute_url()
    answers = dict(linked_from(browser_of(owner), *pages))
    assert [f"{at}: {flaw}" for at, each in answers.items() for flaw in flaws_of(each)] == []
    assert "<plant/>" in html.fromstring(answers[pages[1]].content).text_content()
    assert sum(not e.streaming and b'class="node' in e.content for e in answers.values()) > 1

"""A drawing is bound, corrected in the editor, and painted by a run."""

from playwright.sync_api import expect

from tests.browser.steps import sign_up
from tests.frontend.test_protocols import INTERFACE, SKETCH
from tests.support.portals import ALLOW_LOOPBACK, Portal


def test_a_drawing_is_bound_then_edited_with_live_lint_and_then_painted(tmp_path, page, examples):
    upload = [*INTERFACE, ("sketch.puml", SKETCH.replace(b" [all is well]", b""))]
    portal = Portal(tmp_path, *ALLOW_LOOPBACK)
    with portal.started():
        sign_up(page, portal)
        page.get_by_role("link", name="Submit a service").click()
        page.get_by_label("Files or a zip").set_input_files(
            [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in upload]
        )
        page.get_by_label("Endpoint", exact=True).fill(examples.endpoint("files"))
        page.get_by_role("button", name="Submit for audition").click()
        page.get_by_role("link", name="Say what its labels mean").click()
        page.get_by_role("group", name="close it").get_by_role("button", name="close").click()
        page.get_by_role("button", name="Save", exact=True).click()

        page.get_by_role("link", name="Edit").click()
        editor = page.get_by_label("The protocol, as YAML")
        text = editor.input_value().replace("opened", "ajar")
        editor.fill(text.replace("call: close", "call: clsoe"))
        expect(page.locator("#lint")).to_contain_text("Did you mean 'close'?")
        expect(page.locator(".gutter mark")).to_have_count(1)
        editor.fill(text)
        expect(page.locator("svg .state")).to_contain_text(["closed", "ajar"])
        page.reload()
        expect(editor).to_have_value(text)
        page.get_by_role("button", name="Save and run again").click()
        expect(page.get_by_role("heading", name="Run 2")).to_be_visible()
        expect(page.locator("svg .state.missed").last).to_contain_text("✗ ajar")
    assert "Traceback" not in portal.log.read_text()

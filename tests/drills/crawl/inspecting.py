"""Looks at a page in Chromium: wide and narrow, light and dark."""

from axe_playwright_python.base import AXE_SCRIPT
from django.conf import settings
from django.templatetags.static import static

WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 320, "height": 700}
# The first look applies every rule. The others apply those that colours or width can change.
LOOKS = [
    ("wide", "light", WIDE, {"rules": {"target-size": {"enabled": True}}}),
    ("wide", "dark", WIDE, {"runOnly": ["color-contrast", "link-in-text-block"]}),
    ("narrow", "dark", NARROW, {"runOnly": ["scrollable-region-focusable", "target-size"]}),
    ("narrow", "light", NARROW, None),
]
VIOLATIONS = """async (options) => {
  const { violations } = await axe.run({ ...options, preload: false, resultTypes: ["violations"] });
  return violations
    .filter((each) => ["serious", "critical"].includes(each.impact))
    .map(({ id, nodes: [node] }) => `${id} at ${node.html.slice(0, 160)}: ${node.failureSummary}`);
}"""
OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


class Inspector:
    def __init__(self, chromium, url, album=None):
        self.url, self.album, self.faults, self.pages = url, album, [], 0
        self._session = self._name = self._address = None
        self._context = chromium.new_context(reduced_motion="reduce")
        self._context.add_init_script(AXE_SCRIPT)
        self._page = page = self._context.new_page()
        page.on("pageerror", self._note)
        page.on("console", self._hear)
        page.on("request", lambda each: self._is_own(each.url) or self._note(f"loads {each.url}"))

    def inspect(self, session, address, name):
        if session != self._session:
            self._sign_in(session)
        self._name, self._address, page = name, self.url + address, self._page
        self.pages += 1
        page.goto(self._address)
        if page.locator("#description[data-schema]").count():
            page.wait_for_selector(".opblock", timeout=120_000)  # Swagger UI draws after loading
        for width, scheme, viewport, rules in LOOKS:
            if not (rules or self.album):
                continue
            page.set_viewport_size(viewport)
            page.emulate_media(color_scheme=scheme)
            for violation in self._violations(rules) if rules else ():
                self._note(f"{width}, {scheme}: {violation}")
            if scheme == "dark" and (pixels := page.evaluate(OVERHANG)) > 0:
                self._note(f"{width}: scrolls sideways by {pixels} px")
            if self.album:
                self.album.add(name, f"{width}-{scheme}", page.screenshot(full_page=True))

    def leave(self):
        """A page left open would go on asking, under the next role's cookie."""
        self._page.goto(self.url + static("frontend/mark.svg"))  # about:blank costs a process

    def _violations(self, rules):
        """Those that last: a live part may be replaced while axe measures it."""
        return self._page.evaluate(VIOLATIONS, rules) and self._page.evaluate(VIOLATIONS, rules)

    def _sign_in(self, session):
        self.leave()
        self._session, name = session, settings.SESSION_COOKIE_NAME
        self._context.clear_cookies(name=name)
        if session:
            self._context.add_cookies([{"name": name, "value": session, "url": self.url}])

    def _is_own(self, url):
        return url.startswith((f"{self.url}/", "data:", "blob:"))

    def _hear(self, line):
        """The browser logs an error page's own status, which is no fault of the page."""
        is_own_status = "status of 4" in line.text and line.location["url"] == self._address
        is_icon = line.location["url"].endswith("/favicon.ico")  # asked for between pages
        if line.type == "error" and not (is_own_status or is_icon):
            self._note(f"logs {line.text} ({line.location['url']})")

    def _note(self, fault):
        self.faults.append(f"{self._name}: {' '.join(str(fault).split())}")

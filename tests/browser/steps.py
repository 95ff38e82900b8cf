"""What every visit starts with."""


def sign_up(page, portal):
    page.goto(portal.url)
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Organisation").fill("Acme Books")
    page.get_by_label("Email").fill("ada@example.org")
    page.get_by_label("Password").fill("correct horse staple")
    page.get_by_role("button", name="Sign up").click()

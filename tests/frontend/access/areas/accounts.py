from portal.accounts import audit, invitations, mail, tokens
from portal.accounts.models import Mail
from tests.actors.members import colleague
from tests.frontend.access.cast import ANYONE, NOBODY, OPERATOR, PROVIDER, SIGNED_IN


def both(roles):
    return {"get": roles, "post": roles}


OPEN, OWN = both(ANYONE), both(SIGNED_IN)
OPERATED = "/operator/organisations/{organisation}/"
EXPECTED = {
    "/accounts/": OWN,
    "/accounts/switch/{organisation}/": {"post": PROVIDER},
    "/accounts/tokens/": OWN,
    "/accounts/tokens/{token}/revoke/": {"post": PROVIDER},
    "/accounts/invitations/{secret}/": OPEN,
    "/accounts/invitations/unknown/": both(NOBODY),
    **{f"/accounts/{each}/": OPEN for each in ("signup", "login", "logout")},
    **{f"/accounts/{each}/": OWN for each in ("again", "email", "password", "password/set")},
    "/accounts/inactive/": {"get": ANYONE},
    "/accounts/email/sent/": {"get": ANYONE},
    "/accounts/email/confirm/unknown/": {"get": ANYONE},
    "/accounts/password/reset/": OPEN,
    "/accounts/password/reset/sent/": {"get": ANYONE},
    "/accounts/password/reset/done/": {"get": ANYONE},
    "/accounts/password/reset/key/0-unknown/": OPEN,
    "/accounts/two-factor/": OPEN,  # only leads on
    "/accounts/two-factor/code/": OPEN,
    **{f"/accounts/two-factor/{each}/": OWN for each in ("again", "on", "recovery/new")},
    # Nobody here has two-factor sign-in.
    **{f"/accounts/two-factor/{each}/": both(NOBODY) for each in ("off", "recovery")},
    "/organisation/": {"get": SIGNED_IN},
    **{
        f"/organisation/{each}/": {"post": SIGNED_IN}
        for each in ("name", "domain", "domain/verify", "capacity")
    },
    "/organisation/members/": OWN,
    "/organisation/members/{member}/role/": {"post": PROVIDER},
    "/organisation/members/{member}/remove/": {"post": PROVIDER},
    "/organisation/invitations/{invitation}/cancel/": {"post": PROVIDER},
    "/organisation/data/": OWN,
    "/organisation/data/export/": {"post": SIGNED_IN},
    "/organisation/audit/": {"get": SIGNED_IN},
    **{f"/operator/{each}": {"get": OPERATOR} for each in ("", "mail/", "audit/")},
    OPERATED: both(OPERATOR),
    f"{OPERATED}name/": {"post": OPERATOR},
    f"{OPERATED}domain/withdraw/": {"post": OPERATOR},
    **{
        f"{OPERATED}{capacity}/{act}/": {"post": OPERATOR}
        for capacity in ("body", "certifier")
        for act in ("grant", "refuse")
    },
    "/operator/mail/{mail}/retry/": {"post": OPERATOR},
    "/api/v1/docs/": {"get": ANYONE},
    "/api/v1/tokens/": OWN,
    "/api/v1/tokens/{token}/": {"get": PROVIDER, "delete": PROVIDER},
    "/api/v1/organisations/": OWN,
    "/api/v1/organisations/{organisation}/": {"get": PROVIDER, "patch": PROVIDER},
    "/api/v1/organisations/{organisation}/switch/": {"post": PROVIDER},
    # With no domain claimed there is nothing to read, and nothing is looked up.
    "/api/v1/organisations/{organisation}/domain/": {
        "get": NOBODY,
        "put": PROVIDER,
        "post": PROVIDER,
    },
    "/api/v1/organisations/{organisation}/capacities/": {"post": PROVIDER},
    "/api/v1/organisations/{organisation}/export/": {"post": PROVIDER},
    "/api/v1/organisations/{organisation}/deletion/": {"post": PROVIDER},
    "/api/v1/members/": {"get": SIGNED_IN},
    "/api/v1/members/{member}/": {"get": PROVIDER, "patch": PROVIDER, "delete": PROVIDER},
    "/api/v1/invitations/": OWN,
    "/api/v1/invitations/accept/": {"post": SIGNED_IN},
    "/api/v1/invitations/{invitation}/": {"get": PROVIDER, "delete": PROVIDER},
    "/api/v1/audit/": {"get": SIGNED_IN},
    "/api/v1/audit/{entry}/": {"get": PROVIDER},
    **{
        f"/api/v1/operator/{each}/": {"get": OPERATOR}
        for each in ("organisations", "mail", "mail/{mail}", "audit", "audit/{entry}")
    },
    f"/api/v1{OPERATED}": {"get": OPERATOR},
    f"/api/v1{OPERATED}members/": {"get": OPERATOR},
    f"/api/v1{OPERATED}name/": {"put": OPERATOR},
    f"/api/v1{OPERATED}grant/": {"post": OPERATOR},
    f"/api/v1{OPERATED}refuse/": {"post": OPERATOR},
    f"/api/v1{OPERATED}domain/": {"put": OPERATOR, "delete": OPERATOR},
    "/api/v1/operator/mail/{mail}/retry/": {"post": OPERATOR},
}
VIEWER = {
    **{("post", each): True for each, how in EXPECTED.items() if how is OWN and "accounts" in each},
    ("post", "/accounts/switch/{organisation}/"): True,
    ("post", "/api/v1/tokens/"): True,
    ("post", "/api/v1/organisations/"): True,
    ("post", "/api/v1/organisations/{organisation}/switch/"): True,
    ("post", "/api/v1/invitations/accept/"): True,
    ("get", "/api/v1/tokens/{token}/"): False,
}
SAMPLES = {"entry": 1}


def scene(cast):
    provider = cast.provider
    invitation, link = invitations.invite(provider, "member")
    tokens.issue_token(provider, "CI")
    mail.notify(provider.organisation, "Issued", "")
    return {
        "organisation": provider.organisation.id,
        "member": colleague(provider).membership.id,
        "invitation": invitation.id,
        "secret": link.split("/")[-2],
        "token": provider.tokens.get().id,
        "mail": Mail.objects.first().id,
        "entry": audit.log_of(provider.organisation).first().id,
    }

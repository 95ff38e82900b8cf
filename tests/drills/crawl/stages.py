"""The states of the portal that are crawled: an empty one, the demo, and the access walk's."""

from dataclasses import asdict, dataclass, field

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.conf import settings
from django.test import Client

from certification.engine.results import Exchange, Relayed, Step
from certification.jobs.conduct import conduct as conduct_job
from certification.jobs.models import Job
from certification.proxies.dependencies import name_dependency
from certification.runs.conduct import conduct
from certification.runs.models import Run, State
from certification.selections.models import Search
from certification.selections.tasks import follow_the_registry
from portal.accounts.models import User
from portal.demo.opening import open_demo
from portal.demo.scenes import drift
from portal.demo.seeding import ROLES
from registry.services.listing import listed
from tests.actors.contractors import reported
from tests.actors.providers import provider, submitted
from tests.frontend.access.cast import assemble

PASSWORD = "correct horse staple"


@dataclass
class Stage:
    sessions: dict[str, str | None]  # by role
    starts: list[tuple[str, str]] = field(default_factory=list)  # a role, and where it goes

    @classmethod
    def from_home(cls, users):
        sessions = {"visitor": None} | {role: session_of(user) for role, user in users.items()}
        return cls(sessions, [(role, "/") for role in sessions])


def session_of(user, password=None):
    """With the password, one in which the user has just confirmed it."""
    client = Client()
    client.force_login(user)
    if password:
        client.post("/accounts/again/", {"password": password})
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def empty(examples):
    cast = assemble(examples)
    return Stage.from_home({role: getattr(cast, role) for role in ROLES})


def full(examples):
    open_demo()
    _work()
    drift.advance(examples)
    Search.objects.filter(follows=True).update(is_due=True)  # as a commit would have done
    follow_the_registry()
    first, second = listed()[:2]
    name_dependency(first, str(second.id))
    _work()
    reported(3)
    reported(2, outage="The connection was refused.")
    stage = Stage.from_home({role: User.objects.get(email=e.email) for role, e in ROLES.items()})
    stage.starts.append(("body", "/search/?q=library"))
    return stage


def of_area(area, examples):
    """Every address of the area, as each role that it admits. Most have no link in the demo."""
    cast = assemble(examples)
    values = area.scene(cast)
    stage = Stage.from_home({role: getattr(cast, role) for role in [*ROLES, "viewer"]})
    stage.starts = [
        (role, address.format_map(values))
        for address, methods in area.EXPECTED.items()
        if not address.startswith(("/api/", "/ws/"))
        for role in stage.sessions
        if role in methods.get("get", methods.get("post", ()))
        or (role == "viewer" and "provider" in methods.get("get", ()) and "post" not in methods)
    ]
    return stage


def breach(examples):
    """A run whose finding is drawn as a sequence diagram, with every kind of arrow."""
    user = provider("Travel")
    run = submitted(user, examples.endpoint("postage")).runs.get()
    sent = Exchange("POST", "https://example.org/trips", [], "{}", 200, [], "{}", 0.02, "")
    trail = [
        Relayed("Flights", "hold", 'hold(flight="AU12")', "ok", "mock", sent),
        Relayed("Hotels", "book", "book(nights=2)", "HTTP 503", "injected", sent),
        Relayed("Flights", "pay", "pay()", "a fault", "refused", sent, "pay came before confirm"),
    ]
    step = Step("bookTrip", {}, 'bookTrip(to="Pisa")', "ok", 0, sent, trail)
    found = {"level": "must", "check_name": "order", "message": "pay was called before confirm."}
    run.findings.create(number=1, steps=[asdict(step)], **found)
    return Stage({"provider": session_of(user)}, [("provider", f"/runs/{run.id}/")])


def signing_in(examples):
    """Pages that show only at one moment of signing in, or with two-factor sign-in."""
    guarded, plain = provider("Guarded"), provider("Plain")
    for user in (guarded, plain):
        user.set_password(PASSWORD)
        user.save()
    TOTP.activate(guarded, generate_totp_secret())
    RecoveryCodes.activate(guarded)
    (halfway := Client()).post("/accounts/login/", {"login": guarded.email, "password": PASSWORD})
    sessions = {
        "halfway": halfway.cookies[settings.SESSION_COOKIE_NAME].value,
        "stale": session_of(guarded),
        "fresh": session_of(guarded, PASSWORD),
        "plain": session_of(plain, PASSWORD),
    }
    address = EmailAddress.objects.create(user=plain, email="new@example.org")
    starts = [
        ("halfway", "/accounts/two-factor/code/"),
        ("stale", "/accounts/two-factor/again/"),
        ("stale", "/accounts/again/"),
        ("plain", "/accounts/two-factor/on/"),
        ("plain", "/accounts/email/"),
        ("plain", f"/accounts/email/confirm/{EmailConfirmationHMAC(address).key}/"),
        *(("fresh", f"/accounts/two-factor/{e}/") for e in ("off", "recovery", "recovery/new")),
    ]
    return Stage(sessions, starts)


def _work():
    """Does what the workers would. Finishing one thing can queue another."""
    tried = set()
    for model, do in ((Run, conduct), (Job, conduct_job)):
        waiting = model.objects.filter(state=State.QUEUED).order_by("created_at")
        while row := waiting.exclude(id__in=tried).first():
            tried.add(row.id)
            do(row.id)

"""An organisation's domain, which certificates show beside its name."""

from django.core.exceptions import ValidationError
from django.core.validators import DomainNameValidator
from django.db import transaction

from portal.accounts import audit
from portal.accounts.models import DomainClaim, Organisation, User
from portal.accounts.organisations import locked
from portal.accounts.proofs import PROOF_PATH, miss_in_dns, miss_in_file
from portal.accounts.rights import require_admin, require_operator
from portal.network.policy import AddressPolicy

PROOF_URL = "https://{}" + PROOF_PATH
LONGEST = 253 - len("_audition.")


def claim_of(organisation: Organisation) -> DomainClaim | None:
    return DomainClaim.objects.filter(organisation=organisation).first()


def instructions(claim: DomainClaim) -> dict[str, str]:
    return {
        "domain": claim.domain,
        "token": claim.token,
        "record": f"_audition.{claim.domain}",
        "url": PROOF_URL.format(claim.domain),
    }


@transaction.atomic
def claim_domain(admin: User, domain: str) -> DomainClaim:
    """The verified domain, if there is one, stands until this one is verified."""
    require_admin(admin)
    organisation, domain = locked(admin.organisation), _in_ascii(domain)
    DomainClaim.objects.filter(organisation=organisation).exclude(domain=domain).delete()
    return DomainClaim.objects.get_or_create(organisation=organisation, domain=domain)[0]


def verify_domain(admin: User, policy: AddressPolicy) -> None:
    require_admin(admin)
    if not (claim := claim_of(admin.organisation)):
        raise ValidationError("No domain is waiting to be verified. Name one first.")
    where = instructions(claim)
    if (in_dns := miss_in_dns(where["record"], claim.token)) and (
        in_file := miss_in_file(where["url"], claim.token, policy)
    ):
        raise ValidationError([in_dns, in_file])
    text = f"Proved that {claim.organisation} controls {claim.domain}."
    _set_domain(admin, claim.organisation, claim.domain, "domain.verified", text)


def vouch(operator: User, organisation: Organisation, domain: str) -> None:
    require_operator(operator)
    domain = _in_ascii(domain)
    text = f"Vouched that {organisation} controls {domain}."
    _set_domain(operator, organisation, domain, "domain.vouched", text)


@transaction.atomic
def withdraw_domain(operator: User, organisation: Organisation) -> None:
    require_operator(operator)
    organisation = locked(organisation)
    if organisation.capacities:
        raise ValidationError(
            "A standards body or certifier needs a domain. Withdraw that capacity first."
        )
    if organisation.domain:
        text = f"Withdrew the domain {organisation.domain} from {organisation}."
        _set_domain(operator, organisation, "", "domain.withdrawn", text)


@transaction.atomic
def _set_domain(
    actor: User, organisation: Organisation, domain: str, action: str, text: str
) -> None:
    organisation.domain = domain
    organisation.save(update_fields=["domain"])
    DomainClaim.objects.filter(organisation=organisation, domain=domain).delete()
    audit.record(actor, action, organisation, text, [organisation])


def _in_ascii(typed: str) -> str:
    """Punycode, so that a letter from another script cannot pass for a Latin one."""
    try:
        domain = typed.strip().removesuffix(".").encode("idna").decode().lower()
        DomainNameValidator(accept_idna=False)(domain)
        if len(domain) <= LONGEST:
            return domain
    except (UnicodeError, ValidationError):
        pass
    raise ValidationError(
        {"domain": f"'{typed}' is not a domain. Write it like example.org, with no scheme or path."}
    )

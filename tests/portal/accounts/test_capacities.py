import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from portal.accounts import audit, capacities, domains, organisations
from portal.accounts.models import Mail
from portal.network.policy import LOOPBACK
from tests.actors.members import an_operator
from tests.support.servers import serve


@pytest.fixture
def site(monkeypatch, txt_records):
    """What every domain serves, by path."""
    files = {}
    with serve(lambda call: (200, "text/plain", files.get(call.path, ""))) as url:
        monkeypatch.setattr(domains, "PROOF_URL", url + "/{}")
        yield files


def test_a_domain_is_verified_by_its_own_token_in_dns(owner, outsider, txt_records, site):
    claim = domains.claim_domain(owner, " Acme.Example. ")
    txt_records["_audition.acme.example."] = claim.token
    domains.claim_domain(outsider, "acme.example")
    with pytest.raises(ValidationError, match=r"No TXT record at _audition\.acme\.example holds"):
        domains.verify_domain(outsider, LOOPBACK)
    domains.verify_domain(owner, LOOPBACK)
    assert (owner.organisation.domain, outsider.organisation.domain) == ("acme.example", "")


def test_a_token_served_for_one_domain_proves_no_other(owner, site):
    site["/acme.example"] = site["/bank.example"] = domains.claim_domain(
        owner, "acme.example"
    ).token
    domains.verify_domain(owner, LOOPBACK)
    domains.claim_domain(owner, "bank.example")
    with pytest.raises(ValidationError, match="does not hold the token"):
        domains.verify_domain(owner, LOOPBACK)
    assert owner.organisation.domain == "acme.example"


@pytest.mark.parametrize(
    "typed", ["https://a.example", "a.example/x", "a", "1.2.3.4", "a..example"]
)
def test_what_is_no_domain_is_refused(owner, typed):
    with pytest.raises(ValidationError, match="is not a domain"):
        domains.claim_domain(owner, typed)


def test_a_lookalike_domain_shows_as_punycode(owner):
    assert domains.claim_domain(owner, "\u0430cme.example").domain == "xn--cme-5cd.example"


def test_a_capacity_is_asked_for_granted_and_withdrawn_on_the_record(owner):
    operator, acme = an_operator(), owner.organisation
    capacities.ask(owner, "certifier", "We are a laboratory.")
    with pytest.raises(PermissionDenied):
        capacities.grant(owner, acme, "certifier")
    with pytest.raises(ValidationError, match="no verified domain"):
        capacities.grant(operator, acme, "certifier")
    domains.vouch(operator, acme, "acme.example")
    capacities.grant(operator, acme, "certifier")
    assert owner.organisation.capacities == ["certifier"]
    with pytest.raises(ValidationError, match="keeps its name"):
        organisations.rename(owner, "Some Famous Laboratory")
    with pytest.raises(ValidationError, match="needs a domain"):
        domains.withdraw_domain(operator, acme)
    capacities.refuse(operator, acme, "certifier", "Its accreditation lapsed.")

    assert owner.organisation.capacities == []
    assert [each.action for each in audit.log_of(acme)][:4] == [
        *("capacity.withdrawn", "capacity.granted", "domain.vouched", "capacity.asked")
    ]
    assert [each.to for each in Mail.objects.all()] == [owner.email, owner.email, operator.email]
    assert "accreditation lapsed" in Mail.objects.first().text

"""Whether each partner is isolated, mocked or live, and where a live one may be called."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from certification.contracts import consent
from certification.processes.models import Mode, Partner, ProcessVersion
from certification.processes.work.calling import Link
from portal.accounts.models import Viewer
from portal.accounts.sealing import seal
from portal.network.policy import AddressPolicy
from registry.services import control, listing
from registry.services.addresses import check_endpoint, without_query
from registry.services.models import Service, Status


class Target(NamedTuple):
    """A process can read its partners' addresses, so it knows this one only by its `alias`."""

    alias: str
    side_effects: bool
    address: str
    policy: AddressPolicy


def candidates(viewer: Viewer) -> QuerySet[Service]:
    soap = listing.visible_to(viewer).filter(specification__kind="wsdl")
    return soap.exclude(status=Status.RETIRED).defer("specification__summary")


def partners_of(version: ProcessVersion) -> list[Partner]:
    """One for each link that this version calls, whether or not it has been set."""
    rows = {e.link: e for e in version.process.partners.select_related("service__provider")}
    links = sorted(version.summary["partners"])
    return [rows.get(link) or Partner(process=version.process, link=link) for link in links]


def set_partner(
    partner: Partner,
    mode: str,
    address: str = "",
    side_effects: bool = False,
    service: Service | None = None,
    params: dict[str, str] | None = None,
) -> Partner:
    """An address may wait for its proof. Nothing is sent to it until then."""
    fields = {"mode": mode, "address": address, "side_effects": side_effects, "service": service}
    wanted = Partner(process=partner.process, link=partner.link, **fields)
    if mode == Mode.LIVE:
        if bool(address) == bool(service):
            raise ValidationError("A live partner needs either an address or a service.")
        if (error := obstacle(wanted)) and not (address and isinstance(error, control.Unproved)):
            raise error
    return partner.process.partners.update_or_create(
        link=partner.link, defaults=fields | {"sealed_params": seal(params or {})}
    )[0]


def target_of(partner: Partner) -> Target:
    """As things stand now. Raises `ValidationError` if a live partner may not be called."""
    if not (service := partner.service):
        check_endpoint(partner.address, "address")
        if not partner.side_effects:
            raise ValidationError(
                "Any call may have side effects, so the address has to be declared safe to test."
            )
        return Target(partner.address, True, partner.address, control.clearance(_stand_in(partner)))
    if service.status == Status.RETIRED:
        raise ValidationError(f"{service} has been retired.")
    if service.provider_id == partner.process.organisation_id:
        aim = consent.aimed(service, on_test_endpoint=True, side_effects=True)
    else:
        consent.require(service, partner.process.organisation)
        aim = consent.target(service)
    address = alias = aim["endpoint"]
    if address != without_query(address):  # which may hold the provider's key
        alias = f"{without_query(address)}?service={service.id}"
    policy = control.clearance(consent.at(service, address))
    return Target(alias, aim["side_effects"], address, policy)


def obstacle(partner: Partner) -> ValidationError | None:
    try:
        if partner.mode == Mode.LIVE:
            target_of(partner)
    except ValidationError as error:
        return error
    return None


def proof_of(partner: Partner) -> dict[str, object] | None:
    """What the organisation has yet to do to prove control of the address."""
    is_wanted = partner.address and isinstance(obstacle(partner), control.Unproved)
    return control.instructions(_stand_in(partner)) if is_wanted else None


def prove(partner: Partner) -> None:
    if not (partner.mode == Mode.LIVE and partner.address):
        raise ValidationError(f"'{partner}' is not live at an address of your own.")
    control.prove(_stand_in(partner))


def links_of(version: ProcessVersion) -> list[Link]:
    """For a job. Raises `ValidationError` unless every live partner may be called."""
    partners = partners_of(version)
    for each in partners:
        if error := obstacle(each):
            raise ValidationError(f"'{each}' cannot be called. {' '.join(error.messages)}")
    return [_link(each) for each in partners]


def _link(partner: Partner) -> Link:
    link = Link(partner.link, partner.params, is_mocked=partner.mode == Mode.MOCKED)
    if partner.mode == Mode.LIVE:
        link.address, link.side_effects, *_ = target_of(partner)
        if service := partner.service:
            is_own = service.provider_id == partner.process.organisation_id
            link.files = service.specification.contents()
            link.is_open = is_own or service.has_open_files
    return link


def _stand_in(partner: Partner) -> Service:
    """By which an address is cleared or proved. Never saved."""
    return Service(provider=partner.process.organisation, endpoint=partner.address)

"""The `save_` calls. A save replaces its entity whole, so what it leaves out is deleted."""

from collections.abc import Callable
from copy import deepcopy

from django.db.models import Q

from registry.uddi import answers
from registry.uddi.callers import Caller
from registry.uddi.mirror import next_position, side_effects_allowed
from registry.uddi.models import Entry, Kind, Projection
from registry.uddi.publication import ownership
from registry.uddi.publication.auditions import audition
from registry.uddi.publication.deleting import remove
from registry.uddi.storage import settle, touch_ancestors, write
from registry.uddi.wire.editing import detach
from registry.uddi.wire.elements import Element, U, every
from registry.uddi.wire.errors import Code, UddiError

TAGS = {
    Kind.BUSINESS: "businessEntity",
    Kind.SERVICE: "businessService",
    Kind.BINDING: "bindingTemplate",
    Kind.TMODEL: "tModel",
}
PARENTS = {Kind.SERVICE: Kind.BUSINESS, Kind.BINDING: Kind.SERVICE}
MOST_ENTITIES = 500


def save(kind: Kind, caller: Caller, call: Element) -> Element:
    if sum(len(every(call, f".//{tag}")) for tag in TAGS.values()) > MOST_ENTITIES:
        raise UddiError(Code.E_tooManyOptions, f"A call may save {MOST_ENTITIES} entities at most.")
    _check_referred_keys(call)
    saving = _Saving(caller)
    savers: dict[Kind, Callable[[Element], Entry]] = {
        Kind.BUSINESS: saving.business,
        Kind.SERVICE: saving.service,
        Kind.BINDING: saving.binding,
        Kind.TMODEL: saving.tmodel,
    }
    saved = [savers[kind](each).key for each in every(call, TAGS[kind])]
    saving.finish()
    return U(f"{kind}Detail", *answers.details(caller, caller.entries_at(kind, saved)))


class _Saving:
    """Deletes and auditions only at the end, since an entity may move within one call."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.saved: set[int] = set()
        self.replaced: set[int] = set()  # whose former children go, unless they were saved too
        self.unsettled: set[int] = set()
        self.bindings: dict[int, bool] = {}  # whether each had declared itself safe to test

    def business(self, element: Element) -> Entry:
        ownership.check_business(ownership.publisher_of(self.caller), element)
        entry = self._entry(Kind.BUSINESS, element)
        entry.is_public = True
        services = self._write(entry, element, "businessServices")
        entry.projections.all().delete()
        for position, each in enumerate(services):
            if (each.get("businessKey") or entry.key) == entry.key:
                self.service(each, entry, position)
            else:
                self._project(each, entry, position)
        return entry

    def service(self, element: Element, business: Entry | None = None, position: int = 0) -> Entry:
        entry = self._placed(Kind.SERVICE, element, business, position)
        if entry.pk:
            entry.projected_in.filter(business=entry.parent).delete()
        for position, each in enumerate(self._write(entry, element, "bindingTemplates")):
            if (each.get("serviceKey") or entry.key) != entry.key:
                message = f"A binding of '{entry.key}' names the service {each.get('serviceKey')}."
                raise UddiError(Code.E_invalidKeyPassed, message, "serviceKey")
            self.binding(each, entry, position)
        self.unsettled.add(entry.id)
        return entry

    def binding(self, element: Element, service: Entry | None = None, position: int = 0) -> Entry:
        entry = self._placed(Kind.BINDING, element, service, position)
        was_declared_safe = bool(entry.pk and side_effects_allowed(entry.element()))
        self._write(entry, element)
        self.bindings.setdefault(entry.id, was_declared_safe)
        return entry

    def tmodel(self, element: Element) -> Entry:
        entry = self._entry(Kind.TMODEL, element)
        ownership.check_tmodel(entry, element)
        entry.is_public, entry.is_hidden = True, False
        element.attrib.pop("deleted", "")
        self._write(entry, element)
        return entry

    def finish(self) -> None:
        left_out = Q(parent__in=self.replaced) & ~Q(id__in=self.saved)
        remove(self.caller, list(Entry.objects.filter(left_out)))
        for binding_id, was_declared_safe in self.bindings.items():
            binding = Entry.objects.get(id=binding_id)
            redirectors = every(binding.element(), "hostingRedirector")
            self.caller.entries_at(Kind.BINDING, [e.get("bindingKey", "") for e in redirectors])
            audition(self.caller, binding, was_declared_safe)
        for each in sorted(self.unsettled):
            settle(each)

    def _entry(self, kind: Kind, element: Element) -> Entry:
        entry = ownership.entry_for(self.caller, kind, element.get(kind.key_name, ""))
        entry.is_made = False
        return entry

    def _placed(self, kind: Kind, element: Element, parent: Entry | None, position: int) -> Entry:
        """Without an enclosing `parent`, the element names one or keeps the one that it has."""
        entry, above = self._entry(kind, element), PARENTS[kind]
        if parent is None:
            key = element.get(above.key_name) or (entry.parent and entry.parent.key)
            if not key:
                message = f"A new {kind} needs the {above.key_name} of a {above} of yours."
                raise UddiError(Code.E_invalidKeyPassed, message, above.key_name)
            [parent] = ownership.owned(self.caller, above, [key])
            position = entry.position if parent == entry.parent else next_position(parent)
        if entry.parent_id and entry.parent_id != parent.id:
            touch_ancestors(entry)
            self.unsettled.add(entry.parent_id)
        entry.parent, entry.position = parent, position
        element.set(above.key_name, parent.key)
        return entry

    def _write(self, entry: Entry, element: Element, container: str = "") -> list[Element]:
        """Gives what the element contained, which is stored apart."""
        own = deepcopy(element)
        contained = every(own, f"{container}/*") if container else []
        if contained:
            detach(every(own, container)[0])
        write(entry, own)
        self.saved.add(entry.id)
        if container:
            self.replaced.add(entry.id)
        return contained

    def _project(self, element: Element, business: Entry, position: int) -> None:
        """Only the two keys count. A service that is pending for another is as good as absent."""
        key, home = element.get("serviceKey", ""), element.get("businessKey")
        service = self.caller.entries(Kind.SERVICE).filter(key=key, parent__key=home).first()
        if not service:
            message = f"The business '{home}' has no service '{key}' to project."
            raise UddiError(Code.E_invalidProjection, message, "serviceKey")
        Projection.objects.get_or_create(
            business=business, service=service, defaults={"position": position}
        )


def _check_referred_keys(call: Element) -> None:
    for tag in ("keyedReference", "keyedReferenceGroup", "tModelInstanceInfo"):
        for each in every(call, f".//{tag}"):
            ownership.check_grammar(Kind.TMODEL, each.get("tModelKey", ""))

"""What a channel is."""

from abc import ABC, abstractmethod
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError

from certification.alerts.messages import Message
from certification.alerts.models import Delivery
from portal.network.messages import Request
from portal.network.policy import check_url, resolve
from registry.services.addresses import portal_policy

JSON = "Content-Type: application/json"
SHOWN_END = 4


class Channel(ABC):
    title: str
    signs = False  # whether its receiver needs the destination's key

    @abstractmethod
    def admit(self, address: str) -> str:
        """The address as it may be shown. Raises `ValidationError` if it is of no use."""

    @abstractmethod
    def take(self, delivery: Delivery, address: str, message: Message) -> None:
        """In the transaction that makes the delivery, so nothing may leave yet."""


class Hook(Channel):
    """A channel that posts to a URL. The outbox sends its request, and tries again."""

    def admit(self, address: str) -> str:
        try:
            check_url(address)
        except ValueError as error:
            raise ValidationError(str(error)) from error
        parts, sockets = urlsplit(address), resolve(address)
        if not sockets:
            raise ValidationError(
                f"The name '{parts.hostname}' has no address. Check its spelling."
            )
        if not all(portal_policy().admits(*each) for each in sockets):
            raise ValidationError(
                "The portal does not call this address. Its operator can admit a private range "
                "with 'audition serve --allow-network CIDR'."
            )
        return f"{parts.hostname}/…{parts.path[1:][-SHOWN_END:]}"

    def take(self, delivery: Delivery, address: str, message: Message) -> None:
        """It stays queued."""

    @abstractmethod
    def request(self, address: str, key: str, message_id: str, message: Message) -> Request:
        """For one attempt. `message_id` is the same in each."""

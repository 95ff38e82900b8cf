"""E-mail, through the portal's outbox."""

from django.core.validators import validate_email

from certification.alerts.channels.base import Channel
from certification.alerts.messages import Message
from certification.alerts.models import Delivery
from portal.accounts import mail


class Email(Channel):
    title = "E-mail"

    def admit(self, address: str) -> str:
        validate_email(address)
        return address

    def take(self, delivery: Delivery, address: str, message: Message) -> None:
        delivery.mail = mail.send(address, message.title, message.text)
        delivery.state = Delivery.State.SENT

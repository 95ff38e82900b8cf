"""A real mail server on loopback."""

from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from tests.support.processes import free_port


class Mailbox:
    def __init__(self):
        self.port, self.messages, self.refusal = free_port(), [], None
        self.url = f"smtp://127.0.0.1:{self.port}"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def mailbox(settings):
    """Also makes it the portal's mail server. Set `refusal` to an SMTP answer to turn mail away."""
    box = Mailbox()
    settings.MAIL_SERVER, settings.EMAIL_HOST, settings.EMAIL_PORT = box.url, "127.0.0.1", box.port
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    server = Controller(box, hostname="127.0.0.1", port=box.port, server_hostname="localhost")
    server.start()
    yield box
    server.stop()

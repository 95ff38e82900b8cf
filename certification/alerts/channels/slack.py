"""Incoming hooks that take Slack's format."""

import json
from html import escape

from certification.alerts.channels.base import JSON, Hook
from certification.alerts.messages import Message
from portal.network.messages import Request


class Slack(Hook):
    title = "Slack-style hook"

    def request(self, address: str, key: str, message_id: str, message: Message) -> Request:
        # Escaped, or a service's answer could mention a whole channel.
        text = escape(f"*{message.title}*\n{message.text}", quote=False)
        return Request("POST", address, (JSON,), json.dumps({"text": text}).encode())

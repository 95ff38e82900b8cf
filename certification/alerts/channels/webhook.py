"""Signed webhooks, as the Standard Webhooks specification has them."""

import json

from django.utils import timezone
from standardwebhooks.webhooks import Webhook as Signer

from certification.alerts.channels.base import JSON, Hook
from certification.alerts.messages import Message
from portal.network.messages import Request


class Webhook(Hook):
    title = "Signed webhook"
    signs = True

    def request(self, address: str, key: str, message_id: str, message: Message) -> Request:
        now = timezone.now()
        body = json.dumps({"type": message.event, "timestamp": message.at, "data": message.data})
        headers = (
            JSON,
            f"webhook-id: {message_id}",
            f"webhook-timestamp: {int(now.timestamp())}",
            f"webhook-signature: {Signer(key).sign(message_id, now, body)}",
        )
        return Request("POST", address, headers, body.encode())

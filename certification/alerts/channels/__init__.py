"""The ways in which an alert can leave. To add one, write its module and name it here."""

from certification.alerts.channels.base import Channel
from certification.alerts.channels.mail import Email
from certification.alerts.channels.slack import Slack
from certification.alerts.channels.webhook import Webhook

CHANNELS: dict[str, Channel] = {
    "email": Email(),
    "slack": Slack(),
    "webhook": Webhook(),
}

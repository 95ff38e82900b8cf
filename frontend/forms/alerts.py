"""What is typed about alerts and their addresses."""

from django import forms

from certification.alerts.channels import CHANNELS
from certification.alerts.destinations import LONGEST_ADDRESS
from certification.alerts.inbox import LONGEST_MUTE

CHANNEL_CHOICES = [(name, each.title) for name, each in CHANNELS.items()]
MUTES = [(1, "An hour"), (24, "A day"), (168, "A week"), (LONGEST_MUTE, "30 days")]


class DestinationForm(forms.Form):
    channel = forms.ChoiceField(label="Send by", choices=CHANNEL_CHOICES)
    address = forms.CharField(
        max_length=LONGEST_ADDRESS,
        help_text="An e-mail address or a URL. It gets a code, and no alert until you enter it.",
    )


class MuteForm(forms.Form):
    """The button that unmutes sends 0."""

    hours = forms.IntegerField(label="Mute for", widget=forms.Select(choices=MUTES))

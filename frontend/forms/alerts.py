"""What is typed about alerts and their addresses."""

from django import forms

from certification.alerts.channels import CHANNELS
from certification.alerts.destinations import LONGEST_ADDRESS

CHANNEL_CHOICES = [(name, each.title) for name, each in CHANNELS.items()]
MUTES = [(1, "For an hour"), (24, "For a day"), (168, "For a week"), (0, "Not at all")]


class DestinationForm(forms.Form):
    channel = forms.ChoiceField(label="Send by", choices=CHANNEL_CHOICES)
    address = forms.CharField(
        max_length=LONGEST_ADDRESS,
        help_text="An e-mail address or a URL. It gets a code, and no alert until you enter it.",
    )


class MuteForm(forms.Form):
    hours = forms.TypedChoiceField(label="Mute", choices=MUTES, coerce=int)

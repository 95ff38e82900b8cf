"""The form that takes a certificate to check."""

from django import forms

LONGEST_STATEMENT = 1 << 20


class PresentedForm(forms.Form):
    certificate = forms.CharField(
        label="Address, id or signed statement",
        max_length=LONGEST_STATEMENT,
        required=False,
        widget=forms.Textarea({"rows": 3, "class": "source", "spellcheck": "false"}),
        help_text="The link behind a provider's badge will do.",
    )
    file = forms.FileField(label="Or its .jws file", required=False)

    def clean(self) -> dict[str, str]:
        """The file wins."""
        if file := self.cleaned_data.get("file"):
            return {"text": file.read(LONGEST_STATEMENT).decode("utf-8-sig", "replace")}
        return {"text": self.cleaned_data.get("certificate", "")}

from django import forms


class CategoriesForm(forms.Form):
    categories = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 6, "placeholder": "Shipping\nPayments"}),
        help_text="One on each line. Changing them needs no new audition.",
    )

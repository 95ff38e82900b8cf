"""Inputs for text that is code."""

from django import forms

CODE = {"spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"}


def source_area(rows: int) -> forms.Textarea:
    return forms.Textarea({**CODE, "wrap": "off", "rows": rows, "class": "source"})

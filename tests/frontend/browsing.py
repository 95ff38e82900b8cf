"""Sends and reads the portal's forms as a browser would."""

from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html


def chosen(upload):
    return [SimpleUploadedFile(name, content) for name, content in upload]


def send(client, upload=(), path="/services/new/", **fields):
    return client.post(path, {"specification": chosen(upload), **fields})


def shown(response, name="submission"):
    """What a browser would send if the form were submitted again untouched."""
    form = html.fromstring(response.text).get_element_by_id(name)
    return {key: value.removeprefix("\n") for key, value in form.form_values()}


def errors(response):
    return " ".join(html.fromstring(response.text).xpath("//ul[@class='errors']//text()"))


def words(response):
    return " ".join(html.fromstring(response.text).get_element_by_id("main").text_content().split())

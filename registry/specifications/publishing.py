"""The files as others than their provider get them. Runs in the sandbox, without Django."""

from collections.abc import Iterator

from portal.sandbox.plain import storable
from registry.descriptions.exports.documents import dump
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.documents import read_documents
from registry.descriptions.formats.native.entries import plain
from registry.descriptions.formats.recognition import recognise
from registry.specifications.reading import Files


def redactions(files: Files) -> Iterator[dict[str, str]]:
    """Yields once: the new text of each file that holds values which only the provider knows.

    It is written anew, since a comment may repeat such a value. An empty text withholds the file.
    """
    bundle, texts = Bundle(files), {}
    for name, found in recognise(bundle).of_kind("manifest"):
        if "inputs" in (manifest := plain(found)):
            public = {key: value for key, value in manifest.items() if key != "inputs"}
            documents = map(plain, read_documents(name, bundle.files[name]))
            kept = (public if each == manifest else each for each in documents)
            texts[name] = "---\n".join(dump(each) for each in kept if each)
    yield storable(texts)

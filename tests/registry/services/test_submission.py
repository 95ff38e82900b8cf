import pytest
from django.core.exceptions import ValidationError

from portal.network.policy import LOOPBACK
from registry.services.listing import owned_by, search
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload, zipped
from tests.actors.providers import (
    SECRET,
    SUITE_WITH_PARAMETER,
    changed,
    files,
    reading,
    submitted,
)
from tests.support.servers import serve


def test_a_zip_and_its_files_are_the_same_specification():
    in_folder = [(f"top/{name}", content) for name, content in files()]
    archive = zipped(in_folder)
    assert read_upload(Upload([("upload.zip", archive)]), LOOPBACK).digest == reading().digest


def test_name_and_release_default_to_the_specifications(owner, examples):
    service = submitted(owner, examples.endpoint("postage"))
    assert (service.name, service.release, service.status) == ("Postage rates", "1.0", "pending")
    assert sorted(service.specification.contents()) == sorted(files())


@pytest.mark.parametrize(
    ("query", "found"),
    [("ŻÓŁW", 1), ("acme ARRIVAL", 1), ("acme borrow", 0), ("%", 0), ("żółw\0", 1)],
)
def test_search_wants_every_word_in_any_case(owner, examples, query, found):
    submitted(owner, examples.endpoint("postage"), name="Żółw Post", public_files=True)
    assert search(owned_by(owner), query).count() == found


def test_parameters_are_sealed_and_do_not_follow_to_another_origin(owner, examples):
    specification = reading("postage", ("own.yaml", SUITE_WITH_PARAMETER))
    service = submitted(owner, examples.endpoint("postage"), specification, params={"zone": SECRET})
    assert "canary" not in str(vars(service))
    assert changed(service, endpoint=examples.endpoint("files")).params == {"zone": SECRET}
    with serve(None) as other, pytest.raises(ValidationError, match="needs a value for 'zone'"):
        changed(service, endpoint=other)
    with pytest.raises(ValidationError, match="Did you mean 'zone'"):
        changed(service, params={"zones": "home"})


def test_a_live_endpoint_is_checked_and_stays_unless_another_is_given(owner, examples):
    endpoint, live = examples.endpoint("postage"), examples.endpoint("library")
    with pytest.raises(ValidationError) as refused:
        submitted(owner, endpoint, live_endpoint="nowhere")
    assert list(refused.value.message_dict) == ["live_endpoint"]
    service = submitted(owner, endpoint, live_endpoint=live)
    assert changed(service, live_endpoint=None).live == live
    assert changed(service, live_endpoint=endpoint).live_endpoint == ""

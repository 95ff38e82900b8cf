"""A new model or column must be placed in `certification.custody.holdings`."""

import re
from uuid import uuid4

from django.apps import apps
from django.db.models import CASCADE

from certification.custody.exporting import columns_of
from certification.custody.holdings import FOLLOWS, HOLDINGS, OF_THE_PORTAL, OF_USERS


def test_every_model_is_an_organisations_a_users_or_the_portals():
    stated = [*(each.label for each in HOLDINGS), *OF_USERS, *OF_THE_PORTAL]
    models = [each._meta.label for each in apps.get_models(include_auto_created=True)]
    assert sorted(stated) == sorted(models)


def test_no_model_of_a_user_or_the_portal_rests_on_an_organisations_row():
    held = {each.model for each in HOLDINGS}
    for label in (*OF_USERS, *OF_THE_PORTAL):
        assert not held & {each.related_model for each in apps.get_model(label)._meta.fields}


def test_every_rule_finds_its_rows(db):
    for each in HOLDINGS:
        assert not each.owned_by(uuid4()).exists()
        assert not each.shown_to(uuid4()).values(*columns_of(each)).exists()


def test_what_follows_another_row_is_deleted_with_it():
    for holding in (each for each in HOLDINGS if each.fate == FOLLOWS):
        keys = (each.remote_field for each in holding.model._meta.fields if each.is_relation)
        assert any(each.on_delete is CASCADE for each in keys), holding.label


def test_no_column_that_sounds_like_a_secret_is_exported():
    columns = {f"{e.label}.{column}" for e in HOLDINGS if e.name for column in columns_of(e)}
    suspects = {e for e in columns if re.search(r"\.\w*(token|secret|password|sealed|key)\w*$", e)}
    assert suspects == {"certificates.Certificate.key", "uddi.Entry.key"}  # both are public

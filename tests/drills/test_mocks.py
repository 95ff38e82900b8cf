"""A hosted mock on a portal with several web servers."""

from urllib.parse import urlsplit

import requests

from tests.actors.providers import files
from tests.frontend.test_mocks import OPEN
from tests.support.portals import ALLOW_LOOPBACK, Portal

XML = {"Content-Type": "text/xml"}


def test_two_web_servers_share_one_mock(tmp_path, postgres_url, redis_url, examples):
    shared = {"DATABASE_URL": postgres_url, "REDIS_URL": redis_url}
    one, other = (Portal(tmp_path, *ALLOW_LOOPBACK, **shared) for _ in range(2))
    with one.started(), other.started():
        session, upload = one.sign_up("ada"), [("files", each) for each in files("files")]
        api, fields = f"{one.url}/api/v1/services/", {"endpoint": examples.endpoint("files")}
        service = session.post(api, fields, files=upload).json()
        path = urlsplit(session.get(f"{api}{service['id']}/mock/").json()["address"]).path
        answers = [requests.post(each.url + path, OPEN, headers=XML) for each in (one, other)]
    assert [each.status_code for each in answers] == [200, 500]
    assert "not allowed in state 'reading'" in answers[1].headers["Audition-Reason"]

"""A provider's whole way through the portal, in a real browser."""

import pytest

from tests.browser.steps import submit_a_correct_and_a_faulty_service
from tests.portals import ALLOW_LOOPBACK, Portal

pytestmark = pytest.mark.timeout(240)


def test_a_correct_service_is_certified_live_and_a_faulty_one_is_not_listed(
    tmp_path, page, examples
):
    portal = Portal(tmp_path, *ALLOW_LOOPBACK)
    with portal.started():
        submit_a_correct_and_a_faulty_service(page, portal, examples)
    assert "Traceback" not in portal.log.read_text()

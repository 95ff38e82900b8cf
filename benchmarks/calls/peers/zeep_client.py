"""The suite in `orders/`, as a careful zeep user would write it.

Usage: zeep_client.py ENDPOINT CALLS CONNECTIONS
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import requests
import zeep
from lxml import etree

WSDL = Path(__file__).parents[2] / "orders" / "orders.wsdl"


class Validation(zeep.Plugin):
    """zeep checks no facets. This validates the tree that zeep has parsed already."""

    def __init__(self):
        schema = etree.parse(WSDL).find(".//{http://www.w3.org/2001/XMLSchema}schema")
        self.schema = etree.XMLSchema(etree.fromstring(etree.tostring(schema)))

    def ingress(self, envelope, http_headers, operation):
        self.schema.assertValid(envelope.find("{*}Body")[0])
        return envelope, http_headers


def check(get_order, calls):
    for _ in range(calls):
        result = get_order(order="OR-1042")
        assert result.status == "shipped", result.status
        assert result.total == Decimal("41.00"), result.total
        assert result.line[1].quantity == 2, result.line[1].quantity


def main(endpoint, calls, connections):
    session = requests.Session()
    session.trust_env = False  # spares a search for proxies on every call
    session.mount("http://", requests.adapters.HTTPAdapter(pool_maxsize=connections))
    transport = zeep.Transport(session=session)
    client = zeep.Client(str(WSDL), transport=transport, plugins=[Validation()])
    [binding] = client.wsdl.bindings
    get_order = client.create_service(binding, endpoint).getOrder
    shares = [len(range(first, calls, connections)) for first in range(connections)]
    with ThreadPoolExecutor(connections) as pool:
        list(pool.map(check, [get_order] * connections, shares))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))

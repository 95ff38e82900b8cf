"""The ceiling: nothing but libcurl, the parser, the validator and the suite's three assertions.

Usage: bare.py STYLE ENDPOINT CALLS CONNECTIONS
"""

import sys
from decimal import Decimal
from pathlib import Path

import jsonschema_rs
import msgspec
import pycurl
import yaml
from lxml import etree

BENCHMARKS = Path(__file__).parents[2]
REQUEST = (
    b'<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/"><soap:Body>'
    b'<getOrder xmlns="urn:audition:benchmarks:orders"><order>OR-1042</order></getOrder>'
    b"</soap:Body></soap:Envelope>"
)
HEADERS = [
    "Content-Type: text/xml; charset=utf-8",
    'SOAPAction: "urn:audition:benchmarks:orders:getOrder"',
]


class Order(msgspec.Struct):
    status: str
    total: Decimal
    line: list[msgspec.Raw]


class Line(msgspec.Struct):
    quantity: int


def soap(endpoint):
    found = etree.parse(BENCHMARKS / "orders/orders.wsdl").find(".//{*}schema")
    schema = etree.XMLSchema(etree.fromstring(etree.tostring(found)))

    def check(body):
        order = etree.fromstring(body)[0][0]
        schema.assertValid(order)
        assert order[2].text == "shipped", order[2].text
        assert Decimal(order[-1].text) == 41, order[-1].text
        assert int(order[5][2].text) == 2, order[5][2].text
        return order

    return {pycurl.URL: endpoint, pycurl.POSTFIELDS: REQUEST, pycurl.HTTPHEADER: HEADERS}, check


def rest(endpoint):
    document = yaml.safe_load((BENCHMARKS / "orders_rest/openapi.yaml").read_text())
    root = {"$ref": "#/components/schemas/Order", "components": document["components"]}
    validator = jsonschema_rs.JsonTextValidator(root, validate_formats=True)
    read_order, read_line = (msgspec.json.Decoder(each).decode for each in (Order, Line))

    def check(body):
        assert validator.is_valid(body), next(validator.iter_errors(body)).message
        order = read_order(body)
        assert order.status == "shipped", order.status
        assert order.total == 41, order.total
        assert read_line(order.line[1]).quantity == 2, bytes(order.line[1])
        return order

    return {pycurl.URL: f"{endpoint}/orders/OR-1042"}, check


def call(options, check, calls, connections):
    multi, chunks = pycurl.CurlMulti(), {}
    for _ in range(min(connections, calls)):
        curl = pycurl.Curl()
        chunks[curl] = []
        for option, value in {**options, pycurl.WRITEFUNCTION: chunks[curl].append}.items():
            curl.setopt(option, value)
        curl.setopt(pycurl.PROXY, "")
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.BUFFERSIZE, 128 << 10)
        multi.add_handle(curl)
    unsent = calls - len(chunks)
    while calls:
        multi.perform()
        _, done, failed = multi.info_read()
        assert not failed, failed
        if not done:
            multi.select(1)
        for curl in done:
            multi.remove_handle(curl)
            # Held until the next is read, or the heap would shrink and grow again for each.
            _order = check(b"".join(chunks[curl]))
            chunks[curl].clear()
            calls, unsent = calls - 1, unsent - 1
            if unsent >= 0:
                multi.add_handle(curl)


if __name__ == "__main__":
    style, endpoint, *counts = sys.argv[1:]
    call(*{"SOAP": soap, "REST": rest}[style](endpoint), *map(int, counts))

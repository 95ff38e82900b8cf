import json

from tests.certification.engine.identifiers.kennel import document, operation, record
from tests.support.auditions import report_of
from tests.support.servers import serve


def test_inputs_may_name_any_key_of_a_map_of_texts():
    labels = {"type": "object", "additionalProperties": {"type": "string"}}
    paths = {"/quotes": {"post": operation("quote", record("labels", labels=labels))}}
    files = {"api.json": document(paths), "audition.yaml": "inputs: {quote: {labels: {pin: x7}}}"}
    bodies = []

    def service(call):
        bodies.append(call.body)
        return 204, "", ""

    with serve(service) as url:
        report_of(files, url, max_calls=5)
    assert json.loads(bodies[0])["labels"]["pin"] == "x7"

import pytest
import zeep

from portal.demo.examples.catalogue import EXAMPLES


@pytest.fixture
def connect(examples):
    """Gives a zeep client of an example, with cookies of its own."""
    clients = []

    def connect(slug):
        [wsdl] = EXAMPLES[slug].specification.glob("*.wsdl")
        clients.append(client := zeep.Client(str(wsdl)))
        [binding] = client.wsdl.bindings
        return client.create_service(binding, examples.endpoint(slug))

    yield connect
    for client in clients:
        client.transport.session.close()

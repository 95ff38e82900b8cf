from frontend.websockets.tickets import ticket_for
from tests.frontend.access.cast import ANYONE, NOBODY

EXPECTED = {
    "/": {"get": ANYONE},
    "/directory/": {"get": ANYONE},
    "/schemas/suite.schema.json": {"get": ANYONE},
    "/api/v1/": {"get": ANYONE},
    "/api/v1/schema/": {"get": ANYONE},
    "/api/v1/nothing/": {"get": NOBODY},
    "/demo/library.zip": {"get": NOBODY},  # outside the demo
    # A ticket is on the page of whoever may see the row, and the socket tells no more than its id.
    "/ws/live/?ticket={ticket}": {"socket": ANYONE},
    "/ws/live/?ticket=directory:guessed": {"socket": NOBODY},
    "/ws/nothing/": {"socket": NOBODY},
}


def scene(cast):
    return {"ticket": ticket_for("directory")}

"""Which of the headers that a suite spells out may be sent."""

import re

# The connection decides these.
NOT_SENT = ("host", "content-length", "transfer-encoding", "connection", "accept-encoding")
# With these a request may reach another operation than the one that its step names.
STEERING = re.compile(r"soapaction|.*method(-override)?|x-(original|rewrite)-url", re.IGNORECASE)
UNSAFE = "it is not sent, since the endpoint was not declared safe to test and {}"
STEERS = "its '{}' may select another operation"

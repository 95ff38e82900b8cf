"""One role's visit to one address, which leaves nothing behind."""

from copy import deepcopy

from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.db import transaction
from django.test import Client
from django.urls import reverse

from portal.asgi import application

REFUSALS = {401, 403, 404, 405}


class Browser:
    def __init__(self, user):
        self._client = Client()
        if user:
            self._client.force_login(user)
        self._cookies = self._client.cookies

    def is_admitted(self, method, address):
        """An empty form that comes back with errors counts: its sender was let in."""
        if method == "socket":
            return async_to_sync(self._connects)(address)
        self._client.cookies = deepcopy(self._cookies)
        with transaction.atomic():
            answer = getattr(self._client, method)(address)
            transaction.set_rollback(True)
        assert answer.status_code < 500, f"{method} {address}"
        must_sign_in = answer.get("Location", "").startswith(f"{reverse('account_login')}?next=")
        return answer.status_code not in REFUSALS and not must_sign_in

    async def _connects(self, address):
        path, _, query = address.partition("?")
        cookie = "; ".join(f"{name}={each.value}" for name, each in self._cookies.items())
        headers = {"host": "testserver", "origin": "http://testserver", "cookie": cookie}
        scope = {
            "type": "websocket",
            "path": path,
            "query_string": query.encode(),
            "client": ("127.0.0.1", 1),
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }
        socket = ApplicationCommunicator(application, scope)
        await socket.send_input({"type": "websocket.connect"})
        answer = await socket.receive_output(30)
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(30)
        return answer["type"] == "websocket.accept"

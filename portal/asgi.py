"""The ASGI application: pages and API over HTTP, live runs over websockets."""

import os

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
pages = get_asgi_application()

# These need the models, which the line above loads.
from frontend.endpoints.proxying import serve_proxies  # noqa: E402
from frontend.guards.admission import admit  # noqa: E402
from frontend.guards.lanes import in_lanes  # noqa: E402
from frontend.guards.throttling import limit_sockets  # noqa: E402
from frontend.websockets.consumers import routes  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": serve_proxies(admit(in_lanes(pages))),
        "websocket": limit_sockets(AuthMiddlewareStack(URLRouter(routes))),
    }
)

"""Each module in `frontend.routes` has `pages`, and maybe `resources`."""

from importlib import import_module
from pkgutil import iter_modules

from frontend import routes

AREAS = [import_module(f"frontend.routes.{each.name}") for each in iter_modules(routes.__path__)]

urlpatterns = [page for area in AREAS for page in area.pages]

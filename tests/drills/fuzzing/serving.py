"""`python -m tests.drills.fuzzing.serving PORT`: the stored portal, with no worker."""

import json
import sys
from importlib import import_module

import django
import uvicorn
from django.conf import settings

HERE = "tests.drills.fuzzing"


def main(port):
    import_module(f"{HERE}.resolver")
    settings.SANDBOX_PRELOAD.append(f"{HERE}.resolver")
    settings.MIDDLEWARE.insert(0, f"{HERE}.middleware.note_answers")
    settings.MIDDLEWARE.append(f"{HERE}.middleware.undo_changes")
    django.setup()
    # These need the models.
    from portal.asgi import application
    from portal.runtime.heap import settle_in
    from tests.drills.fuzzing.rows import prepared

    (settings.DATA_DIR / "values.json").write_text(json.dumps(prepared(), default=str))
    settle_in()
    uvicorn.run(application, port=port, lifespan="off", log_config=None, access_log=False)


if __name__ == "__main__":
    main(int(sys.argv[1]))

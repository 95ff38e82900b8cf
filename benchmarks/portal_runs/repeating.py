"""A worker whose runs play their suites N times, as `audition run --repeat N` does."""

import os
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from certification.engine.options import Options
from portal.cli.operating.local import load_settings

if __name__ == "__main__":
    (data := Path(os.environ["AUDITION_DATA"])).mkdir()
    load_settings(data)
    repeating = partial(Options, strategies=("suite",), repeat=int(sys.argv[1]))
    with patch("certification.runs.purposes.Options", repeating):
        sys.exit(import_module("portal.runtime.background").run_worker())

"""What the stored portals were given. A later one may add to these, and none may change."""

from pathlib import Path

FOLDER = Path(__file__).parent
KEY = "only for the stored portals, whose secrets are made up and public"
PASSWORD = "correct horse staple"
SECOND_FACTOR = "MFRGGZDFMZTWQ2LKNNWG23TPOBYXE43U"
SECRET = "stored-canary"
CREDENTIALS = {"bearer": f"{SECRET}-bearer"}
PARAMS = {"pin": f"{SECRET}-pin"}

"""nginx on loopback, giving canned answers and counting the calls."""

import os
import shutil
import sys
import tempfile
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from tests.support.processes import free_port, is_listening, running, wait_until

CONFIGURATION = """
daemon off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    keepalive_requests 100000000;
    variables_hash_max_size 4096;
    server {{
        listen 127.0.0.1:{port};
        location = /status {{ stub_status; }}
        {locations}
    }}
}}
"""
LINES_IN_A_PIECE = 30  # nginx reads no parameter longer than 4 KB


class Server:
    def __init__(self, port):
        self.port = port
        self._readings = 0

    def endpoint(self, name):
        return f"http://127.0.0.1:{self.port}/{name}"

    def counts(self):
        """The connections and the calls so far, less those that asked for these counts."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", "/status")
            _, connections, calls = connection.getresponse().read().splitlines()[2].split()
        self._readings += 1
        return int(connections) - self._readings, int(calls) - self._readings


@contextmanager
def serving(answers):
    """Serves each answer at and below its name, with a new `$request_id` for every call."""
    program = shutil.which("nginx", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    if not program:
        sys.exit("The benchmark needs nginx. On Debian: apt-get install nginx-light")
    port = free_port()
    locations = (_location(name, text) for name, text in answers.items())
    with tempfile.TemporaryDirectory() as folder:
        configuration = Path(folder, "nginx.conf")
        configuration.write_text(CONFIGURATION.format(port=port, locations="\n".join(locations)))
        with running([program, "-p", folder, "-c", configuration, "-e", "stderr"]):
            wait_until(lambda: is_listening(port), what="nginx to listen")
            yield Server(port)


def _location(name, text):
    kind = "application/json" if text.startswith("{") else "text/xml; charset=utf-8"
    lines = text.splitlines(keepends=True)
    starts = range(0, len(lines), LINES_IN_A_PIECE)
    pieces = {f"$p{n}": "".join(lines[at : at + LINES_IN_A_PIECE]) for n, at in enumerate(starts)}
    settings = "\n".join(f"set {variable} '{piece}';" for variable, piece in pieces.items())
    answer = f"default_type '{kind}'; return 200 '{''.join(pieces)}';"
    return f"location /{name} {{ {settings} {answer} }}"

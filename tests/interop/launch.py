"""Starts each stack on loopback. Each context gives the specification's files and the endpoint."""

import os
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest
import requests

from tests.support.processes import free_port, is_listening, running, wait_until
from tests.support.programs import find

STACKS = Path(__file__).with_name("stacks")
SOAPCPP_OPTIONS = {"literal 1.1": ["-1"], "literal 1.2": ["-2"], "encoded 1.1": ["-1", "-e"]}


@contextmanager
def _started(folder, command, **variables):
    """`{port}` in the command stands for a free one."""
    port, log = free_port(), folder / "stack.log"
    command = [str(each).replace("{port}", str(port)) for each in command]
    with (
        log.open("w") as out,
        running(command, cwd=folder, env=os.environ | variables, stdout=out, stderr=out) as process,
    ):
        wait_until(lambda: process.poll() is not None or is_listening(port), what=command[0])
        assert process.poll() is None, log.read_text()
        yield f"http://127.0.0.1:{port}/"


def _require(is_there, title):
    if not is_there:
        pytest.skip(f"{title} is not installed")


def _shelf_wsdl(folder, version):
    text = (STACKS / "shelf.wsdl").read_text()
    path = folder / "shelf.wsdl"
    path.write_text(text.replace("/wsdl/soap/", "/wsdl/soap12/") if version == "1.2" else text)
    return path


def _generated_wsdl(folder, style):
    generator = find("gSOAP", "soapcpp2")
    header = (STACKS / "echo.h").read_text()
    rpc = "//gsoap ns service style: rpc\n" if "encoded" in style else ""
    (folder / "echo.h").write_text(rpc + header)
    command = [generator, "-S", "-L", "-x", *SOAPCPP_OPTIONS[style], "echo.h"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "echo.wsdl"


@contextmanager
def spyne(folder, version):
    _require(find_spec("spyne"), "spyne")
    with _started(folder, [sys.executable, STACKS / "spyne_service.py", "{port}", version]) as url:
        yield {"service.wsdl": requests.get(f"{url}?wsdl", timeout=30).content}, url


@contextmanager
def node(folder, version):
    _require((STACKS / "node/node_modules/soap").is_dir(), "npm's soap")
    wsdl = _shelf_wsdl(folder, version)
    command = [find("Node.js", "node"), STACKS / "node/service.js", "{port}", wsdl, version]
    with _started(folder, command) as url:
        yield {"service.wsdl": wsdl.read_bytes()}, url


@contextmanager
def php(folder, style):
    program = find("PHP", "php")
    modules = subprocess.run([program, "-m"], capture_output=True, text=True, check=True).stdout
    _require("soap" in modules.split(), "PHP's SOAP extension")
    if "encoded" in style:
        script, wsdl = "echo.php", _generated_wsdl(folder, style)
    else:
        script, wsdl = "shelf.php", _shelf_wsdl(folder, style.split()[-1])
    command = [program, "-d", "display_errors=0", "-S", "127.0.0.1:{port}", STACKS / script]
    with _started(folder, command, WSDL=str(wsdl)) as url:
        yield {"service.wsdl": wsdl.read_bytes()}, url


@contextmanager
def gsoap(folder, style):
    wsdl = _generated_wsdl(folder, style)
    mode = "0" if "encoded" in style else "SOAP_XML_STRICT"
    # The library's own flags decide the layout of its structures.
    asked = [find("pkg-config", "pkg-config"), "--cflags", "--libs", "gsoap++"]
    flags = subprocess.run(asked, capture_output=True, text=True, check=True).stdout.split()
    sources = [STACKS / "echo.cpp", "soapC.cpp", "soapServer.cpp"]
    command = [find("g++", "g++"), "-I.", f"-DMODE={mode}", *sources, *flags, "-o", "echo"]
    subprocess.run(command, cwd=folder, check=True)
    with _started(folder, [folder / "echo", "{port}"]) as url:
        yield {"service.wsdl": wsdl.read_bytes()}, url


@contextmanager
def fastapi(folder, _style):
    _require(find_spec("fastapi"), "FastAPI")
    command = [sys.executable, "-m", "uvicorn", "--app-dir", STACKS, "fastapi_service:app"]
    with _started(folder, [*command, "--port", "{port}", "--no-access-log"]) as url:
        yield {"openapi.json": requests.get(f"{url}openapi.json", timeout=30).content}, url

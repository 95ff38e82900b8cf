"""Reading a WSDL up to its first request, against zeep's loading it; and growth with size."""

import argparse
import gc
import multiprocessing
import platform
import resource
import sys
import tempfile
import time
import warnings
from pathlib import Path
from urllib.parse import urlsplit

import zeep

from certification.engine.bindings.soap.binding import SoapBinding
from certification.engine.values.valid import simplest
from registry.descriptions.checking.usability import require_usable
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification

WSDL = "http://schemas.xmlsoap.org/wsdl/"
MOST_ROUNDS = 12
ENOUGH_SECONDS = 0.1
GROWTH = 10
MOST_GROWTH = 15  # in step with size, with room for noise and slower caches

# What each generated operation adds to the schema, the messages, the port type and the binding.
PIECES = (
    '<xs:simpleType name="Code{n}"><xs:restriction base="xs:string"><xs:maxLength value="9"/>'
    '</xs:restriction></xs:simpleType><xs:complexType name="Row{n}"><xs:sequence>'
    '<xs:element name="code" type="t:Code{n}"/><xs:element name="count" type="xs:int"/>'
    '<xs:element name="more" type="t:Row{n}" minOccurs="0" maxOccurs="unbounded"/>'
    '</xs:sequence></xs:complexType><xs:element name="in{n}" type="t:Row{n}"/>'
    '<xs:element name="out{n}" type="t:Row{n}"/>\n',
    '<message name="in{n}"><part name="body" element="t:in{n}"/></message>'
    '<message name="out{n}"><part name="body" element="t:out{n}"/></message>\n',
    '<operation name="call{n}"><input message="t:in{n}"/><output message="t:out{n}"/>'
    "</operation>\n",
    '<operation name="call{n}"><soap:operation soapAction="urn:call{n}"/>'
    '<input><soap:body use="literal"/></input><output><soap:body use="literal"/></output>'
    "</operation>\n",
)
FRAME = (
    f'<definitions xmlns="{WSDL}" xmlns:soap="{WSDL}soap/" xmlns:t="urn:t" targetNamespace="urn:t"'
    ' xmlns:xs="http://www.w3.org/2001/XMLSchema">'
    '<types><xs:schema targetNamespace="urn:t">{}</xs:schema></types>{}'
    '<portType name="Port">{}</portType><binding name="Binding" type="t:Port">'
    '<soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>{}</binding></definitions>'
)


class Offline(zeep.Transport):
    def load(self, url):
        if urlsplit(url).scheme not in ("", "file"):
            raise OSError(f"needs {url}")
        return super().load(url)


def first_request(path, validated=False):
    interface = read_specification(Bundle.from_paths([path])).interface
    require_usable(interface)
    binding = SoapBinding(interface, "http://127.0.0.1/")
    operation = next(each for each in binding.operations.values() if not each.defect)
    inputs = simplest(operation.request)
    if validated and (breach := binding.breach(operation, inputs)):
        raise ValueError(breach)
    return binding.encode(operation, inputs)


def validated_request(path):
    return first_request(path, validated=True)


def zeep_load(path):
    with warnings.catch_warnings(action="ignore"):
        return zeep.Client(str(path), transport=Offline())


def seconds(read, path):
    gc.collect()
    start = time.process_time()
    read(path)
    return time.process_time() - start


def side_by_side(reads, path, rounds):
    """They take turns, so that a busy spell hits all alike. A small file gets more rounds."""
    rows = []
    while len(rows) < rounds or (len(rows) < MOST_ROUNDS and sum(map(sum, rows)) < ENOUGH_SECONDS):
        rows.append([seconds(read, path) for read in reads])
    return [min(column) for column in zip(*rows, strict=True)]


def wsdls_under(folder):
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".wsdl", ".xml"):
            content = path.read_bytes()
            if WSDL.encode() in content and b"definitions" in content:
                yield path


def compare(paths, folder, rounds):
    """Whether no file is read more slowly than zeep loads it."""
    print(f"{'milliseconds':56}{'first request':>14}{'validated':>11}{'zeep':>9}")
    rows, unread = [], 0
    for path in paths:
        label = f"{str(path.relative_to(folder))[-55:]:56}"
        reads = [first_request, validated_request]
        try:
            validated_request(path)  # neither side pays for its imports
        except SpecificationError as error:
            unread += 1
            print(f"{label}refused: {error.problems[0].message}")
            continue
        try:
            zeep_load(path)
        except Exception as error:
            first, validated = side_by_side(reads, path, rounds)
            remark = f"  cannot load it: {type(error).__name__}"
        else:
            first, validated, theirs = row = side_by_side([*reads, zeep_load], path, rounds)
            rows.append(row)
            remark = f"{theirs * 1000:9.2f}{'  slower' * (first > theirs)}"
        print(f"{label}{first * 1000:14.2f}{validated * 1000:11.2f}{remark}")
    slower = sum(ours > theirs for ours, _, theirs in rows)
    totals = ", ".join(f"{sum(column):.2f} s" for column in zip(*rows, strict=True))
    print(f"Of {len(paths)} files Audition reads {len(paths) - unread}, and both read {len(rows)}.")
    print(f"On those the columns add up to {totals}; Audition is slower on {slower}.")
    return bool(rows) and not slower


def generated(size):
    count = size // len("".join(PIECES).format(n=1_000)) + 1
    return FRAME.format(*("".join(piece.format(n=n) for n in range(count)) for piece in PIECES))


def cost(path):
    """CPU-seconds and peak megabytes, with the validator compiled."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    spent = seconds(validated_request, path)
    return spent, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def grows_in_step(size, rounds):
    costs = []
    # Each measurement has a fresh process, since peak memory never falls.
    context = multiprocessing.get_context("forkserver")
    with tempfile.TemporaryDirectory() as folder:
        for factor in (1, GROWTH):
            path = Path(folder, f"{factor}.wsdl")
            path.write_text(generated(size * factor))
            with context.Pool(1, maxtasksperchild=1) as pool:
                spent, memory = min(pool.apply(cost, (path,)) for _ in range(rounds))
            costs.append((spent, memory))
            print(f"Generated, {path.stat().st_size / 1e6:.1f} MB: {spent:.2f} s, {memory:.0f} MB")
    ratios = [large / max(small, 1e-3) for small, large in zip(*costs, strict=True)]
    print(
        "{} times the size takes {:.1f} times the time, {:.1f} the memory.".format(GROWTH, *ratios)
    )
    return max(ratios) <= MOST_GROWTH


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the WSDL files, at any depth")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if not (paths := list(wsdls_under(arguments.folder))):
        parser.error(f"there is no WSDL file under {arguments.folder}")
    print(f"Python {platform.python_version()}, {platform.machine()}, zeep {zeep.__version__}")
    # Below a megabyte, fixed costs would hide the growth.
    largest = max(1_000_000, *(path.stat().st_size for path in paths))
    in_step = grows_in_step(largest, arguments.rounds)
    as_fast = compare(paths, arguments.folder, arguments.rounds)
    sys.exit(0 if in_step and as_fast else 1)


if __name__ == "__main__":
    main()

"""Reads and draws an uploaded process."""

from collections.abc import Iterator
from contextlib import suppress

from certification.engine.processes.partners import Partners
from portal.sandbox.plain import Plain, storable
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.bpel.changes import changes
from registry.descriptions.formats.bpel.drawing import diagram
from registry.descriptions.formats.bpel.model import Process
from registry.descriptions.formats.bpel.reader import read_process
from registry.descriptions.formats.bpel.summary import summarise
from registry.descriptions.formats.recognition import is_process, root_tags
from registry.descriptions.problems import SpecificationError
from registry.specifications.reading import Files, Reading, Refusal, Upload, WatchedBundle


def process_in(files: Files) -> Process:
    return read_process(Bundle(files))


def read(upload: Upload, previous: Files) -> Iterator[Reading | Refusal]:
    """Yields once. `previous` are the files of the version before, if there is one."""
    bundle = WatchedBundle([])
    try:
        bundle = WatchedBundle(_gathered(upload, previous))
        process = read_process(bundle)
        summary = _summary(process)
        summary["missing"] = bundle.missing(summary["warnings"])
        summary["changes"] = changes(process_in(previous), process) if previous else None
    except SpecificationError as error:
        problems = storable(error.problems)
        yield Refusal(problems, list(bundle.files.items()), bundle.missing(problems))
    else:
        yield Reading(list(bundle.files.items()), bundle.digest, storable(summary))


def _gathered(upload: Upload, previous: Files) -> Files:
    """A process replaces the earlier one, whatever its name. Alone, it keeps that one's imports."""
    new = Bundle(upload.files)
    is_new_process = bool(_processes(new))
    is_alone = is_new_process and len(new.files) == 1
    old = Bundle(upload.earlier or (previous if is_alone else []))
    files, replaced = dict(old.files), _processes(old) if is_new_process else []
    for name in replaced:
        del files[name]
    if is_alone and len(replaced) == 1:  # in the same folder, where its imports are found
        folder, slash, _ = replaced[0].rpartition("/")
        return [*files.items(), *((folder + slash + n, each) for n, each in new.files.items())]
    return list((files | new.files).items())


def _processes(bundle: Bundle) -> list[str]:
    return [name for name, tag in root_tags(bundle).items() if is_process(tag)]


def _summary(process: Process) -> Plain:
    summary, partners, drawing = summarise(process), Partners(process), ""
    known = {link: partners.specification(link) for link in summary["partners"]}
    with suppress(SpecificationError):  # one too large to draw can still be tested
        drawing = diagram(process)
    protocols = {link: [e.name for e in each.protocols] for link, each in known.items() if each}
    return summary | {"protocols": protocols, "drawing": drawing}

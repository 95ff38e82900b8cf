"""A specification as the command line names it: paths, and at most one URL."""

import argparse
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from portal.cli.arguments import Adds, assignment
from portal.cli.output import warn
from portal.cli.status import UsageError
from portal.network.policy import ANYWHERE, LOOPBACK, check_url, is_loopback, origin_of
from registry.descriptions.files.bundle import Bundle, is_url
from registry.descriptions.problems import did_you_mean

if TYPE_CHECKING:
    from certification.engine.options import Options
    from registry.descriptions.specification import Parts


def describe_paths(parser: argparse.ArgumentParser) -> None:
    about = "the specification's files, folder, zip or URL"
    parser.add_argument("paths", nargs="+", metavar="PATH", help=about)


def describe_params(options: Adds) -> None:
    options.add_argument(
        "--param",
        action="append",
        type=assignment,
        default=[],
        metavar="K=V",
        help="a value for params.K; repeatable",
    )


def bundle_of(words: Sequence[str], options: "Options | None" = None) -> Bundle:
    """The credentials in `options` also open a URL at the origin of their endpoint."""
    urls = list(filter(is_url, words))
    if len(urls) > 1:
        raise UsageError(f"Give one URL only. Save {urls[1]} as a file, and give its path.")
    for path in (Path(word) for word in words if word not in urls):
        if not os.path.lexists(path) and os.access(path.parent, os.R_OK) and path.parent.is_dir():
            hint = did_you_mean(path.name, [each.name for each in path.parent.iterdir()])
            raise UsageError(f"{path}: No such file or directory.{hint}")
    fetched = _fetched(urls[0], options).files if urls else {}
    bundle = Bundle.from_paths([Path(word) for word in words if not is_url(word)], fetched.items())
    warn(bundle.gaps)
    return bundle


def spare_sources(out: Path | None, parts: "Parts") -> None:
    """A suite may be written anew, but no command makes an interface or a protocol in its place."""
    files = [each.place.file for each in parts.protocols]
    files += [parts.interface.file] if parts.interface else []
    is_source = out and (out.resolve() in {Path(each).resolve() for each in files})
    if out and out.is_file() and (is_source or out.name == "audition.yaml" or out.suffix == ".xsd"):
        raise UsageError(f"--out would overwrite {out}, which is read here. Name another file.")


def from_shared_folder(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The same files, named from the deepest folder that holds them all."""
    whole = {Path(os.path.normpath(Path.cwd() / name)): each for name, each in files.items()}
    top = os.path.commonpath([path.parent for path in whole] or [Path("/")])
    return {path.relative_to(top).as_posix(): each for path, each in whole.items()}


def _fetched(url: str, options: "Options | None") -> Bundle:
    from certification.engine.credentials.signer import Signer
    from registry.descriptions.files.fetching import bundle_from_url

    try:
        check_url(url)
    except ValueError as error:
        raise UsageError(str(error)) from error
    policy = LOOPBACK if is_loopback(url) else ANYWHERE
    if not options or origin_of(url) != origin_of(options.endpoint):
        return bundle_from_url(url, policy, same_origin=True)
    signer = Signer(options)
    return bundle_from_url(
        url, policy, same_origin=True, authorise=signer.authorise, tls=signer.tls
    )

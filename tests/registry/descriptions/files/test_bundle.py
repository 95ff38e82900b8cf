import io
import os
import zipfile

import pytest

from registry.descriptions.files import bundle as module
from registry.descriptions.files.bundle import MAX_FILES, Bundle
from registry.descriptions.problems import SpecificationError

CLEAN = {"a.wsdl": b"<a/>", "types/b.xsd": b"<b/>"}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def from_zip(files):
    return Bundle([("upload.zip", zipped(files))])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "spec/types").mkdir(parents=True)
    for name, content in CLEAN.items():
        (tmp_path / "spec" / name).write_bytes(content)
    return tmp_path / "spec"


@pytest.mark.parametrize(
    "files",
    [
        {f"top/v1/{name}": content for name, content in CLEAN.items()} | {"top/": b""},
        CLEAN | {"__MACOSX/._a.wsdl": b"\0", ".DS_Store": b"\0", "types/Thumbs.db": b"\0"},
        CLEAN | {f".git/objects/{number}": b"" for number in range(MAX_FILES + 1)},
        {"top\\a.wsdl": b"<a/>", "top\\types\\": b"", "top\\types\\b.xsd": b"<b/>"},
        {"./a.wsdl": b"<a/>", "./types//b.xsd": b"<b/>"},
        {"download/inner.zip": zipped(CLEAN)},
    ],
)
def test_a_zip_as_people_make_it_is_the_same_as_the_clean_files(files):
    assert from_zip(files).files == CLEAN
    assert from_zip(files).digest == Bundle(CLEAN.items()).digest


def test_an_office_document_is_not_unpacked():
    assert from_zip({"a.wsdl": b"", "guide.docx": zipped(CLEAN)}).given == ("a.wsdl", "guide.docx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"../a.wsdl": b""}), "outside the zip's own folder"),
        (zipped({"a\\..\\..\\b": b""}), "outside the zip's own folder"),
        (zipped({"/a.wsdl": b""}), "outside the zip's own folder"),
        (zipped({"b.zip": zipped({"c.zip": zipped(CLEAN)})}), "'c.zip' is a zip in a zip in a zip"),
        (zipped(CLEAN)[:-30], "cannot be read"),
        (zipped(CLEAN, zipfile.ZIP_BZIP2), "Zip it again with the default"),
    ],
    ids=["climbs", "backslashes", "absolute", "deep", "cut", "bzip2"],
)
def test_an_unusable_zip_is_refused_with_the_cause(content, message):
    with pytest.raises(SpecificationError, match=message):
        Bundle([("upload.zip", content)])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({str(number): b"" for number in range(MAX_FILES + 1)}, "at most 2,000 files"),
        ({"a": bytes(600_000), "b": bytes(600_000)}, "at most 1 MB"),
    ],
)
def test_a_zip_past_a_limit_is_refused_before_anything_is_unpacked(monkeypatch, files, message):
    content = zipped(files)
    monkeypatch.setattr(module, "MAX_BYTES", 1 << 20)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("unpacked"))
    with pytest.raises(SpecificationError, match=message):
        Bundle([("upload.zip", content)])


def test_a_zip_that_understates_a_size_is_refused():
    size = (1 << 20).to_bytes(4, "little")
    content = zipped({"a": bytes(1 << 20)}).replace(size, (9).to_bytes(4, "little"))
    with pytest.raises(SpecificationError, match="cannot be read"):
        Bundle([("upload.zip", content)])


def test_two_different_files_cannot_share_a_name():
    with pytest.raises(SpecificationError, match="two different files"):
        Bundle([("a", b"1"), ("a", b"2")])


def test_links_that_loop_add_nothing_to_a_folder(folder):
    (folder / "again").symlink_to(folder)
    (folder / "types/up").symlink_to(folder)
    (folder / "self").symlink_to(folder / "self")
    os.mkfifo(folder / "pipe")
    assert Bundle.from_paths([folder]).given == tuple(f"{folder}/{name}" for name in CLEAN)


@pytest.mark.parametrize("location", ["types/b.xsd", ".\\types\\b.xsd", " types/%62.xsd "])
def test_a_file_on_disk_finds_its_relative_import(folder, location):
    bundle = Bundle.from_paths([folder / "a.wsdl"])
    assert bundle.files[bundle.follow(bundle.given[0], location)] == b"<b/>"


def test_no_reference_reaches_the_disk_from_a_zip_or_an_upload(folder):
    (folder.parent / "packed").mkdir()
    (archive := folder.parent / "packed/a.zip").write_bytes(zipped({"a.wsdl": b""}))
    target = folder / "types/b.xsd"
    given = Bundle([("a.wsdl", b"")]), *(Bundle.from_paths([p]) for p in (archive, archive.parent))
    for bundle in given:
        for location in ("spec/types/b.xsd", str(target), target.as_uri()):
            assert bundle.follow("a.wsdl", location) is None


def test_a_file_on_disk_reaches_no_absolute_path_and_no_special_file(folder):
    os.mkfifo(folder / "pipe")
    bundle, target = Bundle.from_paths([folder / "a.wsdl"]), folder / "types/b.xsd"
    absolute = (str(target), target.as_uri(), str(target).replace("/", "%2F"))
    for location in (*absolute, "pipe", "types", "x" * 5000, "a%00b", "http://["):
        assert bundle.follow(bundle.given[0], location) is None


def test_a_huge_import_is_refused_by_name(folder, monkeypatch):
    monkeypatch.setattr(module, "MAX_BYTES", 1 << 20)
    (folder / "huge.xsd").touch()
    os.truncate(folder / "huge.xsd", 1 << 32)
    bundle = Bundle.from_paths([folder / "a.wsdl"])
    with pytest.raises(SpecificationError, match=r"huge\.xsd: .* at most 1 MB"):
        bundle.follow(bundle.given[0], "huge.xsd")


def test_an_upload_that_lost_its_folders_is_found_by_name_unless_that_is_ambiguous():
    bundle = Bundle([(name, b"") for name in ("a.wsdl", "B.xsd", "x/c.xsd", "y/c.xsd")])
    assert bundle.follow("a.wsdl", "http://host.invalid/types/b.xsd") == "B.xsd"
    assert bundle.follow("a.wsdl", "../y/c.xsd") == "y/c.xsd"
    assert bundle.follow("a.wsdl", "c.xsd") is None


def test_an_import_on_disk_is_found_in_another_case(tmp_path):
    (tmp_path / "Schemas").mkdir()
    (tmp_path / "Schemas" / "Bank.XSD").write_bytes(b"<schema/>")
    (wsdl := tmp_path / "bank.wsdl").write_bytes(b"<definitions/>")
    bundle = Bundle.from_paths([wsdl])
    assert bundle.files[bundle.follow(wsdl.as_posix(), ".\\schemas\\bank.xsd")] == b"<schema/>"
    assert bundle.follow(wsdl.as_posix(), "schemas/other.xsd") is None

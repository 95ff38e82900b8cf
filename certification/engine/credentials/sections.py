"""One mapping of credentials, read key by key. No error repeats a value."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NoReturn

from registry.descriptions.files.documents import text_of
from registry.descriptions.problems import SpecificationError, did_you_mean
from registry.descriptions.wording import series

MAX_CHARACTERS = 8_000
MAX_PEM_BYTES = 1 << 20
PEM_MARK = "-----BEGIN "

Keys = tuple[str | int, ...]


class InvalidCredentials(Exception):
    """`keys` lead to the value at fault, such as `("oauth2", "token_url")`."""

    def __init__(self, keys: Keys, message: str) -> None:
        super().__init__(keys, message)
        self.keys, self.message = keys, message

    def __str__(self) -> str:
        return self.message


class Section:
    """Paths are read from `folder`. Without one, no path is read."""

    def __init__(self, value: Any, keys: Keys, known: Collection[str], folder: Path | None) -> None:
        self._keys, self._folder = keys, folder
        self._what = f"'{keys[0]}'" if keys else "the top level"
        if not isinstance(value, Mapping):
            message = f"{self._what} must be a mapping, with keys such as {series(known)}."
            raise InvalidCredentials(keys, message)
        self.values = value
        for key in value:
            if key not in known:
                # A slip of the colon makes a secret part of its key.
                named = f"no key '{key}'" if key.replace("-", "_").isidentifier() else "no such key"
                hint = did_you_mean(key, known) or f" It takes {series(known)}."
                self.refuse(key, f"{self._what} has {named}.{hint}")

    def refuse(self, key: str, message: str) -> NoReturn:
        raise InvalidCredentials((*self._keys, key), message)

    def section(self, key: str, *known: str) -> "Section | None":
        if key not in self.values:
            return None
        return Section(self.values[key], (*self._keys, key), known, self._folder)

    def sections(self, key: str, *known: str) -> list["Section"]:
        """One mapping, or a list of them."""
        if not isinstance(items := self.values.get(key), list):
            return list(filter(None, [self.section(key, *known)]))
        return [Section(each, (key, n), known, self._folder) for n, each in enumerate(items)]

    def text(self, key: str, required: bool = True) -> str:
        text = self._string(key, required).strip("\r\n")
        if not text.isprintable():
            self.refuse(key, f"'{key}' holds a line break or an invisible character. Remove it.")
        if len(text) > MAX_CHARACTERS:
            self.refuse(key, f"'{key}' may hold at most {MAX_CHARACTERS:,} characters.")
        return text

    def choice(self, key: str, *choices: str) -> str:
        """The first choice is the default."""
        chosen = self.text(key, required=False).lower() or choices[0]
        if chosen not in choices:
            self.refuse(key, f"'{key}' is {series(choices, 'or')}.")
        return chosen

    def pem(self, key: str) -> bytes:
        text = self._string(key, required=True)
        if PEM_MARK not in text and self._folder and text.isprintable() and len(text) < 256:
            text = self._file(key, self._folder / text)
        if PEM_MARK not in text:
            self.refuse(key, f"'{key}' must be PEM text, which starts with {PEM_MARK.strip()}.")
        if len(text) > MAX_PEM_BYTES:
            self.refuse(key, f"'{key}' may hold at most {MAX_PEM_BYTES >> 20} MB.")
        return text.encode(errors="replace")

    def _file(self, key: str, path: Path) -> str:
        if not path.is_file():
            self.refuse(key, f"'{key}' is neither PEM text nor a file's path from {self._folder}.")
        try:
            with path.open("rb") as file:
                return text_of(path.name, file.read(MAX_PEM_BYTES + 2))
        except OSError as error:
            self.refuse(key, f"{path} cannot be read: {error.strerror}.")
        except SpecificationError:
            self.refuse(
                key, f"{path} is not PEM. Convert it with openssl's x509 or pkcs12 command."
            )

    def _string(self, key: str, required: bool) -> str:
        value = self.values.get(key)
        if isinstance(value, list | Mapping):
            self.refuse(key, f"'{key}' takes a text. Put it in quotes.")
        text = "" if value is None else str(value)
        if required and not text.strip():
            self.refuse(key, f"{self._what} needs '{key}'." if self._keys else f"'{key}' is empty.")
        return text

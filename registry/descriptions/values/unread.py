"""Messages whose values are made only when asked for. Most checks read a few fields of many."""

from abc import abstractmethod

from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.values.paths import Path, value_at
from registry.descriptions.values.shapes import Value

TOO_DEEP = "it is nested too deeply to be read"


class Unread:  # no ABC, which would make each `isinstance` slow
    """Stands for the value of a message that has been parsed and validated in full."""

    _whole: Value = None

    @abstractmethod
    def read(self) -> Value:
        """The whole value."""

    @abstractmethod
    def _pick(self, path: Path) -> Value:
        """Null where the value cannot be had on its own."""

    def at(self, path: Path) -> Value:
        """Just what `value_at` would find in the whole. Raises `Undefined`."""
        if self._whole is None:
            try:
                if path and (picked := self._pick(path)) is not None:
                    return picked
                self._whole = self.read()
            except RecursionError:
                raise Undefined(TOO_DEEP) from None
        return value_at(self._whole, path)


def read_at(value: Value | Unread, path: Path = ()) -> Value:
    return value.at(path) if isinstance(value, Unread) else value_at(value, path)

"""The canned answers of the order service, in both styles."""

from dataclasses import dataclass
from pathlib import Path

BENCHMARKS = Path(__file__).parents[1]
MEGABYTE = 1_000_000
# The right text, and what stands in its place. No assertion reads the last article: only the
# schema can object to it.
MISTAKES = {"wrong-total": ("41.00", "41.01"), "invalid-article": ("AR-0010", "ar-10")}
SIZES = ("small", "large")


@dataclass(frozen=True)
class Style:
    name: str
    specification: Path
    answer: Path

    def answers(self):
        """By the path at which each is served."""
        small = self.answer.read_text()
        *lines, last = (each for each in small.splitlines(keepends=True) if "article" in each)
        more = "".join(lines)
        large = small.replace(last, more * (MEGABYTE // len(more)) + last)
        texts = {"small": small, "large": large}
        for mistake, change in MISTAKES.items():
            texts[mistake] = large.replace(*change)
        return {f"{self.name}/{name}": text for name, text in texts.items()}


SOAP = Style("SOAP", BENCHMARKS / "orders", BENCHMARKS / "answer.xml")
REST = Style("REST", BENCHMARKS / "orders_rest", BENCHMARKS / "answer.json")
STYLES = (SOAP, REST)

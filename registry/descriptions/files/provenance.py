"""What a fetch found out, kept as one more file so that a stored bundle reads the same."""

import json
from dataclasses import asdict, dataclass, field

from registry.descriptions.problems import Place, SpecificationError

RECORD = "audition-fetched.json"


@dataclass(frozen=True)
class Provenance:
    """`moved` says where each redirect ended, and `lacking` why an import could not be had."""

    root: str = ""
    moved: dict[str, str] = field(default_factory=dict)
    lacking: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, content: bytes) -> "Provenance":
        try:
            record = json.loads(content)
            tables = ({k: str(v) for k, v in record[key].items()} for key in ("moved", "lacking"))
            return cls(str(record["root"]), *tables)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            message = "this name is kept for the record of a fetch. Rename the file."
            raise SpecificationError.at(Place(RECORD), message) from error

    def written(self) -> bytes:
        return json.dumps(asdict(self), indent=2, sort_keys=True).encode()

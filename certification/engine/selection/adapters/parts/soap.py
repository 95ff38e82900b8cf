"""Calls a SOAP service through zeep, with its WSDL at hand rather than fetched."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

import zeep
import zeep.exceptions
import zeep.helpers

from certification.engine.selection.adapters.parts.carrying import put_in
from certification.engine.selection.adapters.parts.program import Fault


class Documents(zeep.Transport):
    """Answers each import with the packed document whose name ends most like it."""

    def __init__(self, packed: str, timeout: float) -> None:
        super().__init__(operation_timeout=timeout)  # type: ignore[no-untyped-call]
        self._files: dict[str, str] = json.loads(zlib.decompress(base64.b64decode(packed)))

    def load(self, url: str) -> bytes:
        parts = url.casefold().split("/")
        for start in range(len(parts)):
            for name, text in self._files.items():
                if f"/{name}".casefold().endswith("/" + "/".join(parts[start:])):
                    return text.encode("latin-1")
        raise OSError(f"{url} is not among the packed documents.")


class Wire:
    """`client` is zeep's own, for WS-Security and the settings of its session."""

    def __init__(self, endpoint: str, headers: Mapping[str, str], timeout: float, about: Any):
        transport = Documents(about["documents"], timeout)
        transport.session.headers.update(headers)
        transport.session.max_redirects = 0
        self.client: Any = zeep.Client(f"http://wsdl.invalid/{about['wsdl']}", transport=transport)  # type: ignore[no-untyped-call]
        self._endpoint = endpoint

    def call(self, how: Mapping[str, Any], request: dict[str, Any]) -> Any:
        binding = next(e for e in self.client.wsdl.bindings if e.endswith(f"}}{how['binding']}"))
        service = self.client.create_service(binding, self._endpoint)
        request = _renamed(request, "_text", "_value_1")
        if how["header"] in request:
            header = request.pop(how["header"])
            request["_soapheaders"] = {how["parts"][name]: each for name, each in header.items()}
        try:
            answer = service[how["name"]](
                *([request.pop(how["bare"])] if how["bare"] else []), **request
            )
        except zeep.exceptions.Fault as fault:
            tags = [] if fault.detail is None else [each.tag for each in fault.detail]
            names = [how["details"][tag] for tag in tags if tag in how["details"]]
            raise Fault(str(fault.message), names) from fault
        except zeep.exceptions.TransportError as error:
            raise OSError(f"The service answered with status {error.status_code}.") from error
        result = _renamed(zeep.helpers.serialize_object(answer, dict), "_value_1", "_text")  # type: ignore[no-untyped-call]
        if how["answer_header"]:
            return put_in(
                put_in(None, how["unwrapped"], result["body"]),
                [how["answer_header"]],
                result["header"],
            )
        return put_in(None, how["unwrapped"], result)


def _renamed(value: Any, old: str, new: str) -> Any:
    if isinstance(value, dict):
        return {new if k == old else k: _renamed(each, old, new) for k, each in value.items()}
    return [_renamed(each, old, new) for each in value] if isinstance(value, list) else value

"""Files that pages and the API hand out."""

import io
from collections.abc import AsyncIterator

from django.http import (
    FileResponse,
)

from registry.specifications.reading import Files
from registry.specifications.uploads import zipped

ZIP = "application/zip"


def download(
    content: str | bytes, name: str, kind: str = "application/octet-stream"
) -> FileResponse:
    """Users wrote the content, so by default it has a type that no browser shows or runs."""
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return FileResponse(stream, as_attachment=True, filename=name, content_type=kind)


def zip_download(files: Files, name: str) -> FileResponse:
    return download(zipped(files), name, ZIP)


class LargeFile(FileResponse):
    """Under ASGI, Django would read the whole file before it sent any."""

    block_size = 2**18

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for part in self:
            yield part

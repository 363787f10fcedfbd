"""The data that the page's script is given, with each thing stored once."""

import json
import zlib
from base64 import b64encode
from typing import Any, TypeAlias

from plycheck_spec.errors import LimitError

Json: TypeAlias = Any

MOST_DATA = 64 << 20

compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def present(**fields: Json) -> dict[str, Json]:
    return {name: value for name, value in fields.items() if value is not None}


class Pool:
    """Variants share most of their lines, so each thing is stored once and named by its index."""

    def __init__(self) -> None:
        self._indices: dict[str, int] = {}
        self._size = 0
        # The title and the explanation of each slip that the page names.
        self.slips: dict[str, Json] = {}

    def add(self, item: Json) -> int | None:
        if item is None:
            return None
        text = compact(item)
        self._size += 0 if text in self._indices else len(text)
        if self._size > MOST_DATA:
            raise LimitError(f"the workings are past the page's limit of {MOST_DATA >> 20} MB")
        return self._indices.setdefault(text, len(self._indices))

    def packed(self) -> str:
        """A tenth of the size, and no answer can be read off the page's source."""
        text = f"[{','.join(self._indices)}]"
        return b64encode(zlib.compress(text.encode(errors="replace"))).decode()

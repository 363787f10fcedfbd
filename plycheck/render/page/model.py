"""What the page's script is given: steps to replay, and questions with their answers."""

import json
import zlib
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from plycheck_spec.errors import LimitError

Json: TypeAlias = Any
# A node, one of its slots, and what the slot now holds. board.js shows the slots.
Cell: TypeAlias = tuple[int, str, str]
# A node (-1 for the whole tree) and what is asked of it.
Blank: TypeAlias = tuple[int, str]
# A slip in the tree or the rules is worded like the right working, without its assurances.
# A slip inside a step needs sentences that claim no rule.
Voice: TypeAlias = Literal["right", "slipped", "plain"]

WHOLE = -1
MOST_DATA = 64 << 20


@dataclass
class Step:
    say: str
    node: int | None = None
    set: list[Cell] = field(default_factory=list)
    phase: str | None = None
    # The board from this step on.
    figure: Json = None
    # The blanks of the practice sheet that this step fills.
    settles: list[Blank] = field(default_factory=list)


@dataclass
class Walk:
    """One working from the question to the answer, right or slipped."""

    steps: list[Step]
    summary: list[tuple[str, str]]
    upshot: str
    answers: dict[Blank, Json]
    table: Json = None


@dataclass
class Ask:
    """`type` is a method of Practice in practice.js. Without a `slot` it stands below the tree."""

    blank: Blank
    type: str
    label: str
    slot: str | None = None
    hint: str | None = None
    options: list[tuple[str, str]] | None = None
    optional: bool | None = None
    # By default, the sentence of the step that settles it.
    why: str | None = None


@dataclass
class Sheet:
    """It is made from what is given alone, so that not even a box's size tells an answer."""

    task: str
    figure: Json
    set: list[Cell]
    asks: list[Ask]
    # Are there numbers so large that the comma in 1,250 may mark thousands?
    thousands: bool = False


def present(**fields: Json) -> dict[str, Json]:
    return {name: value for name, value in fields.items() if value is not None}


def compact(data: Json) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


class Pool:
    """Variants share most of their steps, so each thing is stored once and named by its index."""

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

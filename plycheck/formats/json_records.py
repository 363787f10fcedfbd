"""Trees of records as JSON objects: `{"u", "n", "open", "children"}`."""

from collections.abc import Sequence
from typing import Any

from plycheck.formats import json_text
from plycheck.formats.json_text import check_fields, field, number_to_json
from plycheck.formats.records import check_records, visits
from plycheck.formats.refusals import NOT_RECORDS, too_many_nodes
from plycheck.values.numbers import to_number
from plycheck_spec import limits
from plycheck_spec.errors import InputError
from plycheck_spec.records import UNTRIED_BY_DEFAULT, Records

_FIELDS = ("u", "n", "open", "untried", "name", "children")


def parse_json(text: str, source: str | None) -> Records:
    return json_text.parse(text, source, _build)


def from_objects(root: object) -> Records:
    return json_text.convert(root, _build)


def _build(root: object, deepest: int) -> Records:
    records = Records(ends=[], u=[], n=[], untried=[])

    def read(node: int, item: Any) -> Sequence[Any]:
        if isinstance(item, list) or (isinstance(item, dict) and "kind" in item):
            raise InputError(NOT_RECORDS)
        if not isinstance(item, dict) or "u" not in item or "n" not in item:
            raise InputError('a record is an object with "u" and "n"')
        check_fields(item, _FIELDS)
        children: Sequence[Any] = field(item, "children", list, "a list") or ()
        records.u.append(to_number(item["u"]))
        records.n.append(visits(to_number(item["n"])))
        records.untried.append(_untried(item, bool(children)))
        if (name := field(item, "name", str, "a string")) is not None:
            records.names[node] = name
        return children

    records.ends = json_text.walk(root, read, deepest)
    # As in the notation, each untried move that is written counts as a node.
    if sum(count for count in records.untried if count > UNTRIED_BY_DEFAULT) > limits.NODES:
        raise too_many_nodes()
    return check_records(records)


def _untried(item: dict[Any, Any], has_children: bool) -> int:
    is_open, count = field(item, "open", bool, "true or false"), item.get("untried")
    if count is None:
        return _usual(has_children) if (not has_children if is_open is None else is_open) else 0
    if type(count) is not int or count < 0:
        raise InputError('"untried" must be a whole number, 0 or more')
    if is_open not in (None, count > 0):
        raise InputError('a node is "open" just when "untried" is more than 0')
    return count


def _usual(has_children: bool) -> int:
    """How many untried moves an open node has, unless it says."""
    return 1 if has_children else UNTRIED_BY_DEFAULT


def to_objects(records: Records) -> dict[str, Any]:
    nodes = []
    for node, (u, n, untried) in enumerate(zip(records.u, records.n, records.untried, strict=True)):
        fields: dict[str, Any] = {"u": number_to_json(u), "n": n, "open": untried > 0}
        if untried not in (0, _usual(records.ends[node] > node + 1)):
            fields["untried"] = untried
        nodes.append({**fields, "children": []})
    return json_text.link(records, nodes)

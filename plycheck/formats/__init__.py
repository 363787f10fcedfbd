"""Trees as text: the notation, nested lists, JSON, Gambit `.efg` and CS188 `.test`."""

from plycheck.formats.notation import parse_tree
from plycheck.formats.records import parse_records
from plycheck.formats.sources import (
    RecordsSource,
    TreeInput,
    TreeSource,
    read_input,
    read_problem,
    read_records,
    read_tree,
    records_from_json,
    records_to_json,
    save_records,
    save_tree,
    tree_from_json,
    tree_to_json,
    write_records,
    write_tree,
)

__all__ = [
    "RecordsSource",
    "TreeInput",
    "TreeSource",
    "parse_records",
    "parse_tree",
    "read_input",
    "read_problem",
    "read_records",
    "read_tree",
    "records_from_json",
    "records_to_json",
    "save_records",
    "save_tree",
    "tree_from_json",
    "tree_to_json",
    "write_records",
    "write_tree",
]

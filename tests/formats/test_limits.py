import pytest

from plycheck.formats import parse_tree, read_records, read_tree, write_records, write_tree
from plycheck_spec import limits
from plycheck_spec.errors import LimitError


def chain(depth):
    return "max(" * depth + "1" + ")" * depth


def test_a_deep_tree_needs_no_recursion():
    tree = parse_tree(chain(100_000))
    assert write_tree(tree, "notation") == chain(100_000)
    assert read_tree(write_tree(tree, "efg")) == tree
    records = "1/1(" * 5000 + "end" + ")" * 5000
    assert write_records(read_records(records)) == records


def test_json_is_written_only_as_deep_as_it_is_read():
    text = write_tree(parse_tree(chain(400)), "json")
    assert read_tree(text) == parse_tree(chain(400))
    with pytest.raises(LimitError, match="400 for JSON"):
        write_tree(parse_tree(chain(401)), "json")
    for depth in (1, 50_000):
        with pytest.raises(LimitError, match="400 for JSON"):
            read_tree('{"kind": "max", "children": [' * depth + text + "]}" * depth)


def as_lists(tree, node=0):
    return [as_lists(tree, child) for child in tree.children(node)] or tree.values[node]


@pytest.mark.parametrize("format", ["notation", "efg", "lists"])
@pytest.mark.parametrize(("limit", "size"), [("NODES", 7), ("DEPTH", 3)])
def test_a_limit_is_exact(monkeypatch, format, limit, size):
    tree = parse_tree("max(min(max(1, 2)), 3, 4,)")
    given = as_lists(tree) if format == "lists" else write_tree(tree, format)
    monkeypatch.setattr(limits, limit, size)
    assert read_tree(given) == tree
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(LimitError, match=f"limit of {size - 1}"):
        read_tree(given)


def test_a_list_that_holds_itself():
    loop = [1]
    loop.append(loop)
    with pytest.raises(LimitError, match="depth limit"):
        read_tree(loop)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (f"max(1, {'9' * 1001})", "1,000 digits"),
        (f'{{"kind": "leaf", "value": {"9" * 5000}}}', "1,000 digits"),
        (f"chance({', '.join(f'1/{10**50 + i}: 1' for i in range(200))})", "4,000 digits"),
        (f"p1(({'1, ' * 101}))", "100 players"),
        ('EFG 2 R "" {' + ' "a"' * 101 + ' } t "" 0', "100 players"),
    ],
    ids=range(5),
)
def test_other_limits(text, limit):
    with pytest.raises(LimitError, match=limit):
        read_tree(text)

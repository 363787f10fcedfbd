import pytest

FIXTURE = """\
id = "{id}"
source = {{ document = "Test", where = "{id}" }}
let.tree = "{call}"
claims.any = {{ ask = "tree.{field}", expected = "{expected}" }}
"""
# Worked by hand. cuts: B = 3, C <= 2 with the leaf 9 pruned, D = 4, and A = 4 by D.
# On `tie`, only a cut on equality prunes the leaf 9. dice: B = 20/3, C = 3/2.
PROBLEMS = {
    "cuts": ("solve('A=max(B=min(3, 5), C=min(2, 9), D=min(8, 4))', prune='equal')", "value", 4),
    "tie": ("solve('A=max(B=min(3, 5), C=min(3, 9))', prune='equal')", "value", 3),
    "dice": ("solve('A=max(B=chance(4, 7, 9), C=chance(1, 2))')", "value", "20/3"),
    "deep": (
        "solve('A=max(B=min(E=max(1, 2), F=max(7, 6)), C=min(G=max(3, 4), H=max(5, 8)))',"
        " prune='equal')",
        "value",
        4,
    ),
    "two": ("solve('A=max(B=min(3, 5), C=min(2, 9, 20))', prune='equal')", "value", 3),
    "duel": ("solve('A=p1((9, 10), (4, 14))')", "value", "(9, 10)"),
    "half": ("uct('A=1/3(B=1/2(D=0/1), C=0/1(...))', result='win', at='C')", "play", "B"),
    "loss": ("solve('A=max(-3, -5)')", "value", -3),
    "near": ("solve('A=max(B=chance(0.55: 1.5, 0.45: 1.6), 7)')", "value", 7),
    "wide": ("uct('A=7/8(B=7/7, C=0/1)')", "selected", "C"),
    "walk": ("uct('A=2/3(B=2/2(D=1/1, ...), C=0/1)', result='win')", "selected", "B"),
}


@pytest.fixture
def key(tmp_path):
    folder = tmp_path / "key"
    folder.mkdir()
    for name, (call, field, expected) in PROBLEMS.items():
        text = FIXTURE.format(id=name, call=call, field=field, expected=expected)
        (folder / f"{name}.toml").write_text(text)
    return folder


@pytest.fixture
def saved(tmp_path):
    """Save a text as a file, and return its path."""

    def save(text, name="answers.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return save

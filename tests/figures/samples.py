"""A tree of every kind, and what it means for two things on a page to overlap."""

from itertools import combinations

from plycheck.api import answer

TEXTBOOK = "max(min(3, 12, 8), min(2, 4, 6), min(14, 5, 2))"
UNKNOWNS = (
    "A=max(B=chance(0.3: 5, 0.7: 1), C=chance(0.4: 5, 0.3: 9, X: Y), D=chance(0.1: 5, 0.9: 6))"
)
RECORDS = "6/13(3/5(2/2(1/1), 1/2(1/1)), 2/4(1/2(0/1, ...), 0/1), 1/4(0/2(0/1), 0/1(end)))"
NAMES = [
    "a, b = [c]]",
    "<script>&amp;</text>",
    "50% of $5 #1",
    r"\input{x} }{ ^^M ~_",
    '[left] | "q" `r\' --',
    "Zoë's Ærø façade, αΩ",
    "Ход 中文 🙂",
    "WWWWWWWWMMMMMMmmmm@@",
]


def full(width, depth):
    text = "{}"
    for level in range(depth):
        text = f"{('max', 'min')[(depth - level + 1) % 2]}({', '.join([text] * width)})"
    return text.format(*(number * 37 % 101 - 20 for number in range(width**depth)))


NAMED = {
    "kind": "max",
    "children": [
        {"kind": "min", "name": name, "action": name, "children": [{"kind": "leaf", "value": 1}]}
        for name in NAMES
    ],
}
SAMPLES = {
    "leaf": ("7", {}),
    "alphabeta": (TEXTBOOK, {"prune": "equal"}),
    "reverse": (TEXTBOOK, {"prune": "strict", "order": "reverse"}),
    "unknowns": (UNKNOWNS, {"chooses": "D"}),
    "pruned when": ("max(min(3, 5), min(Y, 9))", {"prune": "equal", "prunes": "2.2"}),
    "star": ("max(chance(3, 12, 9), chance(2, 4, 6))", {"prune": "equal", "bounds": "0,9"}),
    "players": ("p1(p2((3, 1), (1, 2)), Right=p2((2, 1), chance((0, 0), (1/3, -4))))", {}),
    "belief": ("max(4, belief(1, 9), E=belief[0.3](1, 13, 10), belief(8, X))", {}),
    "noisy": ("max(noisy[0.8](3, 5), min@6(10, ?), L=0..5)", {}),
    "records": (RECORDS, {"result": "loss"}),
    "unvisited": ("top=0/1(1/1, 0/0, ..., ...)", {}),
    "names": (NAMED, {}),
}
LARGE = {
    "bushy": (full(3, 5), {"prune": "equal"}),
    "flat": (f"chance({', '.join(map(str, range(300)))})", {}),
}


def solved(name):
    source, options = (SAMPLES | LARGE)[name]
    return answer(source, **options)


def overlapping(boxes, slack=0.25):
    """The pairs of (left, top, right, bottom, ...) that share more than an edge."""
    return [
        (a, b)
        for a, b in combinations(boxes, 2)
        if min(a[2], b[2]) - max(a[0], b[0]) > slack and min(a[3], b[3]) - max(a[1], b[1]) > slack
    ]

"""Mutation testing. Fails unless the survivors are just those in survivors.toml.

Arguments keep to the mutants whose names hold one of them, such as `oracle.star1`.
"""

import sys
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.evidence.mutation.mutants import mutants
from tests.evidence.mutation.trials import BROKEN, KILLED, SURVIVED, TIMEOUT, outcomes


def modules(package):
    return [f"{package}.{path.stem}" for path in sorted(Path().glob(f"*/{package}/[a-z]*.py"))]


KEY_TESTS = ("verdicts", "prints", "report", "false_passes")
# Each implementation faces its own tests alone, so comparing the two kills nothing.
TARGETS = {
    "reference": (modules("plycheck_reference"), ["tests/reference"]),
    "oracle": (modules("plycheck_oracle"), ["tests/oracle"]),
    "verdicts": (
        [
            "plycheck.crosscheck",
            *(f"plycheck.key.{name}" for name in ("matching", "prints", "verdicts", "verify")),
        ],
        [
            "tests/test_crosscheck.py",
            "tests/evidence/test_crosscheck_edges.py",
            *(f"tests/key/test_{name}.py" for name in KEY_TESTS),
        ],
    ),
}
KINDS = ("equivalent", "speed", "margin", "wording")


def listed():
    """By mutant, the kind of its excuse."""
    groups = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text("utf-8"))
    return {
        name: kind
        for kind in KINDS
        for group in groups.get(kind, [])
        for name in group["mutants"]
        if group["reason"]
    }


def main(parts):
    def wanted(name):
        return not parts or any(part in name for part in parts)

    excuses = {name: kind for name, kind in listed().items() if wanted(name)}
    found, columns = {}, (KILLED, TIMEOUT, *KINDS)
    print(f"{'':10}", *(f"{column:>10}" for column in ("mutants", *columns)), flush=True)
    for target, (names, tests) in TARGETS.items():
        if chosen := [m for module in names for m in mutants(module) if wanted(m.name)]:
            with ProcessPoolExecutor(1) as fresh:
                results = fresh.submit(outcomes, tests, chosen).result()
            these = {mutant.name: result for mutant, result in zip(chosen, results, strict=True)}
            counts = Counter(excuses.get(n) if r == SURVIVED else r for n, r in these.items())
            row = (len(chosen), *(counts[column] for column in columns))
            print(f"{target:10}", *(f"{count:10,}" for count in row), flush=True)
            found |= these
    faults = [
        *(f"survived: {n}" for n, r in found.items() if r == SURVIVED and n not in excuses),
        *(f"could not be run: {name}" for name, result in found.items() if result == BROKEN),
        *(f"listed, but {found.get(n, 'gone')}: {n}" for n in excuses if found.get(n) != SURVIVED),
    ]
    sys.exit("\n".join(faults) or (0 if found else "no mutant has such a name"))


if __name__ == "__main__":
    main(sys.argv[1:])

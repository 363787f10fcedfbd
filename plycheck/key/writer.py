"""Write a fixture, and the calls in it."""

from collections.abc import Mapping
from typing import Any

import tomli_w


def call_text(function: str, notation: str, **options: Any) -> str:
    """A `let` such as `solve('max(1, 2)', prune='equal')`. Options that are None are left out."""
    given = [f"{name}={_python(value)}" for name, value in options.items() if value is not None]
    return f"{function}({', '.join([repr(notation), *given])})"


def _python(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_python, value))}]"
    return repr(value) if isinstance(value, str) else str(value)


def fixture_toml(fixture: Mapping[str, Any]) -> str:
    """The fixture as TOML, with a table for each claim. Keys whose value is None are left out."""
    return tomli_w.dumps(_plain(fixture))


def _plain(value: Any) -> Any:
    """Numbers become text, since TOML has no fractions and a float would lose digits."""
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items() if inner is not None}
    return value if isinstance(value, bool) else str(value)

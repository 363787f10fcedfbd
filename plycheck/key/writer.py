"""Write a fixture."""

import json
import re
from collections.abc import Mapping
from typing import Any

WIDTH = 120
PROSE = ("title", "what", "note")


def call_text(function: str, notation: str, **options: Any) -> str:
    """A `let` such as `solve('max(1, 2)', prune='equal')`. Options that are None are left out."""
    given = [f"{name}={_python(value)}" for name, value in options.items() if value is not None]
    return f"{function}({', '.join([repr(notation), *given])})"


def _python(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_python, value))}]"
    return repr(value) if isinstance(value, str) else str(value)


def fixture_toml(fixture: Mapping[str, Any]) -> str:
    """The fixture's tables as TOML. The claims take a line each if they all fit."""
    claims = fixture["claims"]
    blocks = [_lines({k: value for k, value in fixture.items() if k not in ("let", "claims")})]
    if fixture.get("let"):
        blocks.append(f"[let]\n{_lines(fixture['let'])}")
    if all(len(pair) <= WIDTH for pair in _pairs(claims)):
        blocks.append(f"[claims]\n{_lines(claims)}")
    else:
        blocks += [f"[claims.{_key(name)}]\n{_lines(claim)}" for name, claim in claims.items()]
    return "\n\n".join(blocks) + "\n"


def _pairs(table: Mapping[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items() if value is not None]


def _lines(table: Mapping[str, Any]) -> str:
    return "\n".join(map(_folded, _pairs(table)))


def _folded(pair: str) -> str:
    """Long prose goes on after a backslash, which TOML drops together with the indent."""
    key, quote, text = pair.partition(' = "')
    if len(pair) <= WIDTH or not quote or key not in PROSE or text.startswith(" "):
        return pair
    lines = re.findall(r"(?:.{1,95}(?: +(?! )|$)|[^ ]+ *)", text[:-1])
    return "\\\n  ".join([f'{key} = """', *lines]) + '"""'


def _key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pairs(value))} }}"
    # A JSON string is a TOML string, except that TOML wants DEL escaped.
    text = json.dumps(value if isinstance(value, bool) else str(value), ensure_ascii=False)
    return text.replace("\x7f", r"\u007f")

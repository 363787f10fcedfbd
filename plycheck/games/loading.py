"""Objects from a user's own Python files."""

import sys
import traceback
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from plycheck_spec.errors import InputError

# What the user's code may raise. A stray sys.exit() must not end our process in silence.
FAULTS = (Exception, SystemExit)
OURS = Path(__file__).parent.parent

_serial = count(1)


def is_object_spec(text: str) -> bool:
    return text.endswith(".py") or ".py:" in text


def load_object(spec: str) -> Any:
    """Run FILE of `FILE.py:NAME` and return its NAME. The file may import its neighbours."""
    file, _, name = spec.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise InputError(f"expected FILE.py:NAME, such as my_game.py:MyGame, not {spec!r}")
    module = _run(Path(file).expanduser())
    if not hasattr(module, name):
        own = [
            known
            for known, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", None) == module.__name__
        ]
        raise InputError(
            f"{file} has no {name!r}; it defines {', '.join(own) or 'nothing to call'}"
        )
    return getattr(module, name)


def explain(error: BaseException) -> str:
    """An exception from the user's code in one line, with the place where it was raised."""
    kind = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename:
        return f"{kind}: {error.msg} ({Path(error.filename).name}, line {error.lineno})"
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<") and OURS not in Path(frame.filename).parents
    ]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{kind}: {error}{where}" if str(error) else f"{kind}{where}"


def _run(path: Path) -> ModuleType:
    # The module gets a name of its own, so that a file called random.py replaces nothing.
    found = spec_from_file_location(f"plycheck_user_{next(_serial)}", path.absolute())
    if not (path.is_file() and found and found.loader):
        raise InputError(f"there is no file {str(path)!r}")
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = sys.modules[found.name] = module_from_spec(found)
    try:
        found.loader.exec_module(module)
    except FAULTS as error:
        del sys.modules[found.name]
        raise InputError(f"{path} could not be loaded: {explain(error)}") from error
    return module

"""What each release promised: see tests/frozen/README.md."""

import dataclasses
import inspect
import pickle

import pytest
from conftest import ROOT

import plyground
import plyground.pettingzoo

RELEASES = sorted(path for path in (ROOT / "tests/frozen").iterdir() if path.is_dir())


def surface(owner, path):
    """A line for each public name, and for each argument with its place and its default."""
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else []
    yield from (f"{path}.{field.name}" for field in fields)
    for name in getattr(owner, "__all__", vars(owner)):
        if name.startswith("_") or name in [field.name for field in fields]:
            continue
        item = getattr(owner, name)
        home = item.__name__ if inspect.ismodule(item) else getattr(item, "__module__", None)
        if inspect.ismodule(owner) and not (home or "").startswith("plyground"):
            continue
        yield f"{path}.{name}"
        if inspect.ismodule(item) or inspect.isclass(item):
            yield from surface(item, f"{path}.{name}")
        elif callable(item):
            for place, it in enumerate(inspect.signature(item).parameters.values()):
                where = "" if it.kind in (it.KEYWORD_ONLY, it.VAR_KEYWORD) else f" at {place}"
                yield f"{path}.{name}({it.replace(annotation=it.empty)}{where})"


def whole_surface():
    return {*surface(plyground, "plyground"), *surface(plyground.pettingzoo, "pettingzoo")}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_no_name_or_argument_is_gone(release):
    promised = set((release / "python.txt").read_text().splitlines())
    assert len(promised) > 100 and promised - whole_surface() == set()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_pickles_open(release):
    stored = pickle.loads((release / "pickles/states.pickle").read_bytes())
    assert len(stored) >= 4
    for state, position, history, moves in stored:
        assert (state.position, state.history, state.moves()) == (position, history, moves)

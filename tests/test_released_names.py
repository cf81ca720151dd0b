"""Programs that were written for a release keep working: its names are there, and take the same arguments."""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

from tests.public_names import parameters

LINES = [line.split() for line in (Path(__file__).parent / "old_sites/0.1.0.names.txt").read_text().splitlines()]


def find(owner, path):
    """The thing with this dotted name. A field that only instances have counts too."""
    for name in path.split("."):
        if hasattr(owner, name):
            owner = getattr(owner, name)
        elif name == "objects" and owner._meta.abstract:  # Only its subclasses can reach it.
            owner = owner._meta.managers_map[name]
        elif any(name in declared_fields(base) for base in getattr(owner, "__mro__", ())):
            owner = None
        else:
            raise LookupError(path)
    return owner


def declared_fields(cls):
    model_fields = [field.name for field in getattr(getattr(cls, "_meta", None), "local_fields", ())]
    form_fields = [*getattr(cls, "declared_fields", ()), *getattr(cls, "_declared_fields", ())]
    return {*inspect.get_annotations(cls), *model_fields, *form_fields, *getattr(cls, "declared_filters", ())}


def takes(thing, released):
    """Whether it takes every call that these parameters took: by position, by name, and without the optional ones."""
    current = parameters(thing)
    if current is None or {"*args", "**"}.intersection(released).difference(current):
        return False
    star = next((index for index, word in enumerate(released) if word.startswith("*")), len(released))
    positional = [word.rstrip("=") for word in released[:star]]
    named = [word.rstrip("=") for word in released[star:] if not word.startswith("*")]
    required = [word for word in released if word.isidentifier()]
    pairs = zip(positional, current, strict=False)
    if any(old not in ("_", new.rstrip("=")) for old, new in pairs if not new.startswith("*")):
        return False
    if "*args" in released:  # It passed them on, so its signature does not say which were required.
        return True
    signature, by_name = inspect.signature(thing), [name for name in required if name not in ("self", "cls", "_")]
    try:
        signature.bind(*positional, **dict.fromkeys(named))
        signature.bind(*positional[: len(required) - len(by_name)], **dict.fromkeys(by_name))
    except TypeError:
        return False
    return True


@pytest.mark.parametrize("package", ["cards", "cardsite", "combat"])
def test_every_released_name_is_there_and_takes_the_same_arguments(package):
    broken = []
    for module, *entries in (line for line in LINES if line[0].split(".")[0] == package):
        imported = import_module(module)
        for entry in entries:
            path, bracket, released = entry.removesuffix(")").partition("(")
            try:
                thing = find(imported, path)
            except LookupError:
                broken.append(f"{module}.{entry} is gone")
                continue
            if bracket and not takes(thing, released.split(",") if released else []):
                broken.append(f"{module}.{entry} now takes {parameters(thing)}")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("function", "fits"),
    [
        (lambda a, b=1, c=2: None, True),
        (lambda a, b: None, False),
        (lambda a, c=1, b=2: None, False),
        (lambda a, *, b=1: None, False),
        (lambda a, b=1, *, c: None, False),
        (lambda renamed, b=1: None, False),
    ],
)
def test_a_signature_may_only_gain_optional_parameters(function, fits):
    assert takes(function, ["a", "b="]) is fits

"""Tells one version of the code from another."""

import hashlib
from functools import cache
from importlib import import_module
from pathlib import Path


@cache
def source_digest(*packages: str) -> str:
    """A SHA-256 of those packages' code and data files. It is the same wherever they lie, and with any line ends."""
    digest = hashlib.sha256()
    for package in packages:
        folder = Path(import_module(package).__path__[0])
        files = (path for pattern in ("*.py", "*.json") for path in folder.rglob(pattern))
        for name in sorted(path.relative_to(folder).as_posix() for path in files):
            text = (folder / name).read_bytes().replace(b"\r\n", b"\n")
            digest.update(f"{package}/{name} {len(text)}\n".encode() + text)
    return digest.hexdigest()

"""The compiler's own process: `python -m …compiling FILE [--background]`. It prints `done total` for each step."""

import os
import sys
from pathlib import Path

from .. import entries
from ..driver import Kernel
from .library import Library, call_linked, compiling_in, linked, store, stored


def _parent() -> int | None:
    """None on Windows, where the number stays the same after the parent has ended."""
    return None if sys.platform == "win32" else os.getppid()


def _try_out(code: bytes) -> None:
    """LLVM ends the process that loads code which it cannot link. Better this one than the server."""
    call_linked(linked(code), entries.prepare, Kernel().world)


def main(path: Path, in_background: bool) -> None:
    parent = _parent()

    def tell(done: int, total: int) -> None:
        if _parent() != parent:  # Whoever asked for it has gone.
            sys.exit(1)
        print(done, total, flush=True)

    if in_background and hasattr(os, "nice"):
        os.nice(5)
    with compiling_in(path.parent):
        if Library().name != path.name:
            sys.exit("the engine's source has changed since this program started")
        if not stored(path):
            os.environ["NUMBA_OPT"] = "0"  # Read on import. Optimising each function alone would be wasted.
            from .compiler import build

            code = build(tell)
            _try_out(code)
            store(code, path)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--background" in sys.argv)

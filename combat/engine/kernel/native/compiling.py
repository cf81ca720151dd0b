"""The compiler's own process: `python -m …compiling FILE [--background]`. It prints `done total` for each step."""

import os
import sys
from pathlib import Path

from .library import Library, compiling_in, store, stored


def main(path: Path, in_background: bool) -> None:
    parent = os.getppid()

    def tell(done: int, total: int) -> None:
        if os.getppid() != parent:  # Whoever asked for it has gone.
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

            store(build(tell), path)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--background" in sys.argv)

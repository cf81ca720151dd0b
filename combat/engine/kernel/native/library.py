"""Finds, builds and loads the compiled kernel. Loading needs only LLVM, and takes a few hundredths of a second."""

import atexit
import ctypes
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from ...source_digest import source_digest

ROOT = Path(__file__).resolve().parents[4]
#: All that the compiled code is made from, the constants that it shares with the plain engine included.
_SOURCES = ("combat.engine", "cards.library.scripts")
#: Older builds than the newest few are removed.
_KEPT_BUILDS = 20

#: Told how many steps of compiling are done, and of how many. It may raise to stop.
Progress = Callable[[int, int], object]


def symbol_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}".replace(".", "_")


def target_machine() -> Any:
    """For any processor of this kind, so that machines can share a cache."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(opt=2, reloc="pic", codemodel="small", jit=True)


def _folders() -> Iterator[Path]:
    """Where the cache may be, best first. It holds code that is run, so no folder that other users share is one."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "cardsite")
    with suppress(RuntimeError):  # A user without a home.
        yield Path(
            os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache", "cardsite"
        )
    if home := os.environ.get("CARDSITE_HOME"):
        yield Path(home, "cache")


@contextmanager
def compiling_in(folder: Path, *, wait: bool = True) -> Iterator[bool]:
    """Gives whether this process has the folder to itself, which it always has where the system lacks such locks."""
    with (folder / "lock").open("w") as lock:
        alone = True
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                alone = not isinstance(error, BlockingIOError)
        yield alone


def store(code: bytes, path: Path) -> None:
    """With a checksum, since LLVM would crash on a damaged file."""
    unfinished = path.with_suffix(f".{os.getpid()}")
    unfinished.write_bytes(code + sha256(code).digest())
    unfinished.replace(path)
    with suppress(OSError):
        for old in sorted(path.parent.glob("kernel-*"), key=os.path.getmtime)[:-_KEPT_BUILDS]:
            old.unlink()


def stored(path: Path) -> bytes | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    return data[:-32] if sha256(data[:-32]).digest() == data[-32:] else None


class Library:
    """The machine code, once it is there."""

    def __init__(self) -> None:
        #: Why the kernel runs uncompiled, once that is known.
        self.obstacle: str | None = None
        self._engine: Any = None
        self._loading, self._building = threading.Lock(), threading.Lock()
        self._warmer: subprocess.Popen[bytes] | None = None
        self._spare_folders: list[Path] = []
        self._functions: dict[Callable[..., int], Any] = {}
        try:
            tools = "-".join(map(version, ("numba", "llvmlite")))
        except PackageNotFoundError:
            self.obstacle, tools = "Numba is not installed", ""
        if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
            self.obstacle = "NUMBA_DISABLE_JIT is set"
        self.name = f"kernel-{source_digest(*_SOURCES)[:20]}-{tools}-{sys.platform}-{platform.machine()}.o"

    def _cached(self) -> bytes | None:
        return next(filter(None, (stored(folder / self.name) for folder in (*_folders(), *self._spare_folders))), None)

    def load(self) -> bool:
        """Takes the code from the cache if it is there, and returns whether it is loaded. It never compiles."""
        with self._loading:
            if not (self._engine or self.obstacle) and (code := self._cached()):
                try:
                    import llvmlite.binding as llvm
                except (ImportError, OSError) as error:
                    self.obstacle = f"LLVM does not load: {error}"
                    return False
                # With `use_lmm` the code and its constants lie together, as the small code model needs.
                engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=True)
                engine.add_object_file(llvm.ObjectFileRef.from_data(code))
                engine.finalize_object()
                self._engine = engine
        return bool(self._engine)

    def require(self, progress: Progress = lambda done, total: None) -> bool:
        """Compiles the code if need be. Returns whether it is loaded; if not, `obstacle` says why."""
        if not (self.load() or self.obstacle):
            with self._building:
                if not (self.load() or self.obstacle):
                    self._build(progress)
        return bool(self._engine)

    def warm(self) -> None:
        """Starts compiling in the background unless there is no need. It loads nothing, so a fork may follow."""
        if not (self._engine or self.obstacle or self._warmer or self._cached()):
            self._warmer = self._start_compiler(subprocess.DEVNULL, subprocess.DEVNULL, "--background")
            atexit.register(self._warmer.kill)

    @property
    def is_warming(self) -> bool:
        """Whether the code is not there yet, and the compiler that `warm` started is still at work."""
        if not self._warmer or self.load():
            return False
        with compiling_in(self._writable_folder(), wait=False) as alone:
            return not alone

    def _writable_folder(self) -> Path:
        for folder in (*_folders(), *self._spare_folders):
            with suppress(OSError):
                folder.mkdir(0o700, parents=True, exist_ok=True)
                (folder / "lock").open("w").close()
                return folder
        self._spare_folders.append(Path(tempfile.mkdtemp(prefix="cardsite-")))
        atexit.register(shutil.rmtree, self._spare_folders[-1], ignore_errors=True)
        return self._spare_folders[-1]

    def _start_compiler(self, output: Any, errors: Any, *options: str) -> "subprocess.Popen[bytes]":
        command = [
            sys.executable,
            "-P",
            "-m",
            f"{__package__}.compiling",
            str(self._writable_folder() / self.name),
            *options,
        ]
        search_path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": search_path}
        return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)

    def _build(self, progress: Progress) -> None:
        progress(0, 1)
        with tempfile.TemporaryFile("w+") as errors:
            with self._start_compiler(subprocess.PIPE, errors) as child:
                try:
                    for line in child.stdout or ():
                        progress(*map(int, line.split()))
                except BaseException:
                    child.kill()
                    raise
            if not (self.load() or self.obstacle):
                errors.seek(0)
                last_words = errors.read().strip().rpartition("\n")[2] or f"exit code {child.returncode}"
                self.obstacle = f"compiling failed: {last_words}"

    def call(self, function: Callable[..., int], world: Any, *numbers: int) -> int:
        """Runs one of the kernel's `entries`: compiled if the cache has the code, and then without the GIL."""
        if not (self._engine or self.load()):
            return function(world, *numbers)
        if function not in self._functions:
            prototype = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3, *[ctypes.c_int64] * len(numbers))
            self._functions[function] = prototype(self._engine.get_function_address(symbol_of(function)))
        # Numba's functions return a status, and are given places for their result and their exception.
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        if self._functions[function](ctypes.byref(result), ctypes.byref(exception), ctypes.byref(world), *numbers):
            raise IndexError(f"an index was out of bounds in the kernel's {function.__name__}")
        return result.value


@cache
def library() -> Library:
    return Library()

"""Finds, builds and loads the compiled kernel. Loading needs only LLVM, and takes a few hundredths of a second."""

import atexit
import ctypes
import os
import platform
import re
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen
from typing import Any

from ...source_digest import source_digest

ROOT = Path(__file__).resolve().parents[4]
#: All that the compiled code is made from, the constants that it shares with the plain engine included.
_SOURCES = ("combat.engine", "cards.library.scripts")
#: Older builds than the newest few are removed.
_KEPT_BUILDS = 20
#: How often a compiler looks whether another has finished.
_LOCK_SECONDS = 0.1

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
        caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
        yield Path(caches, "cardsite")
    if home := os.environ.get("CARDSITE_HOME"):
        yield Path(home, "cache")


def _try_lock(descriptor: int) -> bool:
    """False if another process has the lock. Where the system lacks such locks, nobody ever has."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


@contextmanager
def compiling_in(folder: Path, *, wait: bool = True) -> Iterator[bool]:
    """Gives whether this process has the folder to itself."""
    with (folder / "lock").open("a") as lock:
        while not (alone := _try_lock(lock.fileno())) and wait:
            time.sleep(_LOCK_SECONDS)
        yield alone


def linked(code: bytes) -> Any:
    """An LLVM engine that has the object file in memory, ready to call."""
    import llvmlite.binding as llvm

    llvm.check_jit_execution()
    # With `use_lmm` the code and its constants lie together, as the small code model needs.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=True)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


def call_linked(engine: Any, function: Callable[..., int], world: Any, *numbers: int) -> int:
    # Numba's functions return a status, and are given places for their result and their exception.
    result, exception = ctypes.c_int64(), ctypes.c_void_p()
    entry = _entry(engine, function, len(numbers))
    if entry(ctypes.byref(result), ctypes.byref(exception), ctypes.byref(world), *numbers):
        raise IndexError(f"an index was out of bounds in the kernel's {function.__name__}")
    return result.value


@cache
def _entry(engine: Any, function: Callable[..., int], numbers: int) -> Any:
    prototype = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3, *[ctypes.c_int64] * numbers)
    return prototype(engine.get_function_address(symbol_of(function)))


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
        self._warmer: Popen[bytes] | None = None
        self._spare_folders: list[Path] = []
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
                    self._engine = linked(code)
                except (ImportError, OSError, RuntimeError) as error:
                    self.obstacle = f"the compiled code does not load: {error}"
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
            self._warmer = self._start_compiler(DEVNULL, DEVNULL, "--background")
            if self._warmer:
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
                (folder / "lock").open("a").close()
                return folder
        self._spare_folders.append(Path(tempfile.mkdtemp(prefix="cardsite-")))
        atexit.register(shutil.rmtree, self._spare_folders[-1], ignore_errors=True)
        return self._spare_folders[-1]

    def _start_compiler(self, output: Any, errors: Any, *options: str) -> "Popen[bytes] | None":
        """None if it cannot be started, and then `obstacle` says why."""
        search_path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": search_path}
        try:
            path = self._writable_folder() / self.name
            command = [sys.executable, "-P", "-m", f"{__package__}.compiling", str(path), *options]
            return Popen(command, env=environment, stdin=DEVNULL, stdout=output, stderr=errors)
        except OSError as error:
            self.obstacle = f"the compiler does not start: {error}"
            return None

    def _build(self, progress: Progress) -> None:
        progress(0, 1)
        child = self._start_compiler(PIPE, STDOUT)
        if not child:
            return
        last_words = ""
        with child:
            try:
                for line in child.stdout or ():
                    if step := re.fullmatch(rb"(\d+) (\d+)\s*", line):
                        progress(int(step[1]), int(step[2]))
                        last_words = ""
                    else:
                        last_words = line.decode(errors="replace").strip() or last_words
            except BaseException:
                child.kill()
                raise
        if not (self.load() or self.obstacle):
            self.obstacle = f"compiling failed: {last_words or f'exit code {child.returncode}'}"

    def call(self, function: Callable[..., int], world: Any, *numbers: int) -> int:
        """Runs one of the kernel's `entries`: compiled if the cache has the code, and then without the GIL."""
        if not (self._engine or self.load()):
            return function(world, *numbers)
        return call_linked(self._engine, function, world, *numbers)


@cache
def library() -> Library:
    return Library()

"""Where the compiled kernel is kept, and what happens when it is not there."""

import subprocess
import sys
from unittest.mock import Mock

import pytest

from cards.library.problems import Refused
from combat.engine.kernel.native import library
from combat.engine.kernel.native.library import Library, compiling_in, store
from combat.reports import edit_trials
from tests.combat.balance.arenas import STRIKE


@pytest.fixture
def cold(tmp_path, monkeypatch):
    """An empty cache, and in place of the compiler a program that the test writes. Gives the real build too."""
    code = library.library()._cached()
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file/cannot be made"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    popen = subprocess.Popen

    def compile_with(program):
        monkeypatch.setattr(
            "combat.engine.kernel.native.library.Popen",
            lambda words, **kw: popen([sys.executable, "-c", program, *words[4:]], **kw),
        )
        return Library(), code

    return compile_with


def test_the_first_compile_shows_progress_and_goes_to_a_folder_that_can_be_written(cold, tmp_path):
    fresh, code = cold(f"import shutil, sys; print(1, 2); shutil.copy({str(tmp_path / 'built')!r}, sys.argv[1])")
    store(code, tmp_path / "built")
    seen = []
    assert not fresh.load()
    assert fresh.require(lambda *step: seen.append(step))
    assert (seen[-1], Library().load()) == ((1, 2), True)


def test_a_damaged_build_is_not_loaded_and_a_failed_compile_gives_its_reason(cold, tmp_path):
    fresh, code = cold("raise SystemExit('out of cheese')")
    (tmp_path / "cardsite").mkdir()
    (tmp_path / "cardsite" / fresh.name).write_bytes(code[:999])
    assert (fresh.require(), fresh.obstacle) == (False, "compiling failed: out of cheese")


def test_whatever_else_the_compiler_prints_is_not_taken_for_progress(cold):
    fresh, _ = cold("import os; print('Hello from sitecustomize'); print(1, 2, flush=True); os._exit(3)")
    assert (fresh.require(), fresh.obstacle) == (False, "compiling failed: exit code 3")


def test_a_compiler_that_does_not_start_is_a_reason_to_run_uncompiled(cold, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no such program")
    for begin in (Library.warm, Library.require):
        begin(fresh := Library())
        assert fresh.obstacle.startswith("the compiler does not start: ")


def test_so_is_a_system_that_forbids_running_generated_code(monkeypatch):
    monkeypatch.setattr("llvmlite.binding.check_jit_execution", Mock(side_effect=OSError("forbidden")))
    fresh = Library()
    assert (fresh.require(), fresh.obstacle) == (False, "the compiled code does not load: forbidden")


def test_warming_does_not_wait_and_lasts_as_long_as_the_compiler(cold, tmp_path):
    fresh, _ = cold("pass")
    fresh.warm()
    with compiling_in(tmp_path / "cardsite"):
        assert fresh.is_warming
    assert not fresh.is_warming


def test_an_edit_is_not_tried_while_the_server_compiles(content, monkeypatch):
    monkeypatch.setattr(Library, "is_warming", True)
    with pytest.raises(Refused, match="being compiled"):
        edit_trials.answers(None, STRIKE, None)

"""Compiles the kernel into one object file. Numba translates each function, and LLVM optimises them all together."""

import inspect
import pkgutil
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

import llvmlite.binding as llvm
import numba

from .. import bots, entries, play
from . import lowering
from .forward import BODIES
from .hints import HINTS
from .library import symbol_of, target_machine

#: Optimising counts as this many functions in the progress.
_OPTIMISING = 40


def functions() -> Iterator[Callable[..., Any]]:
    names = [
        module.name
        for package in (play, bots)
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    for module in (*map(import_module, names), entries):
        for function in vars(module).values():
            if inspect.isfunction(function) and function.__module__ == module.__name__ and function not in BODIES:
                yield function


def _translated(function: Callable[..., Any]) -> Any:
    """The function as an LLVM module, under its symbol."""
    signature = lowering.signature_of(function)
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    (result,) = numba.njit(signature, error_model="numpy", **options)(function).overloads.values()
    symbol = symbol_of(function)
    text = re.sub(rf"^declare .*@{symbol}\(.*", "", result.library.get_llvm_str(), flags=re.MULTILINE)  # If recursive.
    return llvm.parse_assembly(text.replace(result.fndesc.llvm_func_name, symbol))


def build(progress: Callable[[int, int], object]) -> bytes:
    every, whole, machine = list(functions()), llvm.parse_assembly(""), target_machine()
    for function in every:
        lowering.declare(function, symbol_of(function))
        llvm.add_symbol(symbol_of(function), 1)  # Numba links each function for itself too, though none is run here.
    for declaration, body in BODIES.items():
        lowering.declare(declaration, symbol_of(body))
    for done, function in enumerate(every):
        progress(done, len(every) + _OPTIMISING)
        whole.link_in(_translated(function))
    for function, hint in HINTS.items():
        whole.get_function(symbol_of(function)).add_function_attribute(hint)
    public = {symbol_of(function) for function in every if function.__module__ == entries.__name__}
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name not in public:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(whole, passes)
    return bytes(machine.emit_object(whole))

"""The language in which a rulebook says what effects, statuses and moves do. Scripts are compiled, never evaluated."""

from .compiler import compile_script
from .instructions import Instruction, Op, Script, ScriptError
from .vocabulary import Kind, Name, Scope

__all__ = ["Instruction", "Kind", "Name", "Op", "Scope", "Script", "ScriptError", "compile_script"]

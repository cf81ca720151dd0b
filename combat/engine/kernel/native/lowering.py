"""Teaches Numba the kernel's records, primitives and calls. Only the compiling process imports it.

A record or a row is one pointer, and every index into a row is checked. A call goes to a symbol that is linked later,
so functions may be recursive, and each is compiled only once.
"""

import ctypes
import operator
from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic, models, register_model

from . import primitives

_WORD, _DOUBLE_WORD = ir.IntType(64), ir.IntType(128)
#: By a field's C type: its type in memory, and in code.
_NUMBERS: dict[Any, tuple[Any, Any]] = {
    ctypes.c_int64: (types.int64, types.int64),
    ctypes.c_int32: (types.int32, types.int64),
    ctypes.c_double: (types.float64, types.float64),
    ctypes.c_bool: (types.int8, types.boolean),
}
_ANNOTATIONS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


class Pointer(types.Type):
    """To a record or a row. `field` names the field that a row is."""

    def __init__(self, layout: Any, field: str = "") -> None:
        self.layout, self.field = layout, field
        super().__init__(field or layout.__name__)


register_model(Pointer)(models.OpaqueModel)


def _type_of(stored: Any, field: str) -> Any:
    if stored in _NUMBERS:
        return _NUMBERS[stored][1]
    return Pointer(stored, field if issubclass(stored, ctypes.Array) else "")


def _mark(builder: Any, access: Any, field: str) -> None:
    """Tells LLVM that two different fields never overlap, so that it can keep values in registers."""
    metadata, zero = builder.module.add_metadata, _WORD(0)
    kind = metadata([field, metadata(["kernel"]), zero])
    access.set_metadata("tbaa", metadata([kind, kind, zero]))


def _load(context: Any, builder: Any, address: Any, stored: Any, field: str) -> Any:
    if stored not in _NUMBERS:
        return address
    in_memory, in_code = _NUMBERS[stored]
    value = builder.load(builder.bitcast(address, context.get_value_type(in_memory).as_pointer()))
    _mark(builder, value, field)
    return context.cast(builder, value, in_memory, in_code)


def _store(context: Any, builder: Any, address: Any, stored: Any, field: str, value: Any, given: Any) -> None:
    value = context.cast(builder, value, given, _NUMBERS[stored][0])
    _mark(builder, builder.store(value, builder.bitcast(address, value.type.as_pointer())), field)


def _field(builder: Any, owner: Pointer, base: Any, name: str) -> tuple[Any, Any, str]:
    address = builder.gep(base, [_WORD(getattr(owner.layout, name).offset)], inbounds=True)
    return address, dict(owner.layout._fields_)[name], f"{owner}.{name}"


def _item(context: Any, builder: Any, row: Pointer, base: Any, index: Any) -> tuple[Any, Any, str]:
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, _WORD(row.layout._length_))):
        context.call_conv.return_exc(builder)
    offset = builder.mul(index, _WORD(ctypes.sizeof(row.layout._type_)))
    return builder.gep(base, [offset], inbounds=True), row.layout._type_, row.field


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = Pointer

    def generic_resolve(self, owner: Pointer, name: str) -> Any:
        return _type_of(dict(owner.layout._fields_)[name], f"{owner}.{name}")


@templates.infer_global(operator.getitem)
class _GetItem(templates.AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        row = args[0]
        return _type_of(row.layout._type_, "")(row, types.int64) if isinstance(row, Pointer) else None


@templates.infer_global(operator.setitem)
class _SetItem(templates.AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        row = args[0]
        return types.none(row, types.int64, _type_of(row.layout._type_, "")) if isinstance(row, Pointer) else None


@lower_getattr_generic(Pointer)
def _get_field(context: Any, builder: Any, owner: Pointer, base: Any, name: str) -> Any:
    return _load(context, builder, *_field(builder, owner, base, name))


@lower_setattr_generic(Pointer)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    _store(context, builder, *_field(builder, signature.args[0], args[0], name), args[1], signature.args[1])


@lower_builtin(operator.getitem, Pointer, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _load(context, builder, *_item(context, builder, signature.args[0], *args))


@lower_builtin(operator.setitem, Pointer, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    _store(context, builder, *_item(context, builder, signature.args[0], *args[:2]), args[2], signature.args[2])


@cache
def signature_of(function: Callable[..., Any]) -> Any:
    hints = {name: _ANNOTATIONS.get(hint) or Pointer(hint) for name, hint in get_type_hints(function).items()}
    return hints.pop("return")(*hints.values())


def _define(function: Callable[..., Any], generate: Callable[..., Any]) -> None:
    signature = signature_of(function)
    template = templates.make_concrete_template(function.__name__, function, [signature])
    templates.infer_global(function, types.Function(template))
    lower_builtin(function, *signature.args)(generate)


def declare(function: Callable[..., Any], symbol: str) -> None:
    """Makes compiled code call the function by that symbol, and pass on what it raises."""

    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention, result = context.call_conv, signature.return_type
        kind = convention.get_function_type(result, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
        status, value = convention.call_function(builder, callee, result, signature.args, args)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value

    _define(function, call)


def _high_product(builder: Any, a: Any, b: Any) -> Any:
    product = builder.mul(builder.zext(a, _DOUBLE_WORD), builder.zext(b, _DOUBLE_WORD))
    return builder.trunc(builder.lshr(product, _DOUBLE_WORD(64)), _WORD)


def _rotate_right(builder: Any, bits: Any, by: Any) -> Any:
    return builder.or_(builder.lshr(bits, by), builder.shl(bits, builder.sub(_WORD(64), by)))


def _copy_bytes(builder: Any, world: Any, to: Any, start: Any, size: Any) -> None:
    cgutils.raw_memcpy(builder, builder.gep(world, [to]), builder.gep(world, [start]), size, 1)


def _primitive(function: Callable[..., Any], generate: Callable[..., Any]) -> None:
    _define(function, lambda context, builder, signature, args: generate(builder, *args))


_primitive(primitives.wrapping_add, ir.IRBuilder.add)
_primitive(primitives.wrapping_multiply, ir.IRBuilder.mul)
_primitive(primitives.high_product, _high_product)
_primitive(primitives.rotate_right, _rotate_right)
_primitive(primitives.copy_bytes, _copy_bytes)

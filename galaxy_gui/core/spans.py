"""Spans: light views of arrays, for kernels that do little work at each of very many calls.

A span is an address and a shape, with no count of references. So it costs nothing to pass on, and compiles several
times as fast as an array. It has `len`, `shape`, indices and slices, none of which may be negative, and it cannot be
looped over. Python must hold the array meanwhile. In plain Python, a span is the array itself.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    make_attribute_wrapper,
    models,
    register_model,
    type_callable,
)

from galaxy_gui.core.compiled import intrinsic_or

# numba compiles a kernel anew for each constant that it is given, unless that goes through one of these.
int64 = cast(Callable[[Any], int], np.int64)
flag = cast(Callable[[Any], bool], np.bool_)


@intrinsic_or(lambda array: array)
def span(typing: Any, array: Any) -> Any:
    """Of a contiguous array with one or two dimensions."""
    return _kind(array)(array), lambda context, builder, _, arguments: _viewed(context, builder, array, arguments[0])


@intrinsic_or(lambda fields: fields)
def spans(typing: Any, fields: Any) -> Any:
    """A named tuple's fields, with a span for each array. It ends with the caller."""
    result = _Fields(fields.instance_class.__name__, dict(zip(fields.fields, map(_kind, fields), strict=True)))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = cgutils.alloca_once(builder, context.get_value_type(result).pointee)
        for place, kind in enumerate(fields):
            value = _viewed(context, builder, kind, builder.extract_value(arguments[0], place))
            builder.store(value, cgutils.gep_inbounds(builder, address, 0, place))
        return address

    return result(fields), generate


@intrinsic_or(lambda: None)
def plain_loops(typing: Any) -> Any:
    """Keep the calling kernel's loops as written. Short ones gain nothing by unrolling, which is slow to compile."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("optsize")
        return context.get_dummy_value()

    return types.none(), generate


class _Span(types.Type):
    def __init__(self, dtype: Any, ndim: int) -> None:
        self.dtype, self.ndim = dtype, ndim
        super().__init__(f"span({dtype}, {ndim})")


@register_model(_Span)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Span) -> None:
        members = [("data", types.CPointer(kind.dtype)), ("shape", types.UniTuple(types.intp, kind.ndim))]
        super().__init__(manager, kind, members)


make_attribute_wrapper(_Span, "shape", "shape")


def _kind(kind: Any) -> Any:
    return _Span(kind.dtype, kind.ndim) if isinstance(kind, types.Array) and kind.is_c_contig else kind


def _viewed(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if not isinstance(kind, types.Array):
        return value
    array = context.make_array(kind)(context, builder, value)
    return cgutils.make_anonymous_struct(builder, [array.data, array.shape])


def _item_kind(kind: Any, index: Any) -> Any:
    if not isinstance(kind, _Span):
        return None
    if isinstance(index, types.SliceType):
        return kind if kind.ndim == 1 and not index.has_step else None
    return _Span(kind.dtype, 1) if kind.ndim == 2 and isinstance(index, types.Integer) else kind.dtype


type_callable(len)(lambda _: lambda kind: types.intp if isinstance(kind, _Span) else None)
type_callable(operator.getitem)(lambda _: _item_kind)
type_callable(operator.setitem)(lambda _: lambda kind, index, value: types.none if isinstance(kind, _Span) else None)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of the item, or the line, that one or two indices name."""
    (kind, index), (view, value) = signature.args[:2], arguments[:2]
    pairs = zip(cgutils.unpack_tuple(builder, value), index, strict=True) if _is_pair(index) else [(value, index)]
    place, *rest = (context.cast(builder, each, its_kind, types.intp) for each, its_kind in pairs)
    if kind.ndim == 2:
        place = builder.mul(place, builder.extract_value(view, [1, 1]))
    return builder.gep(builder.extract_value(view, 0), [builder.add(place, *rest) if rest else place], inbounds=True)


def _is_pair(index: Any) -> bool:
    return isinstance(index, types.BaseTuple)


def _line(builder: Any, address: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [address, cgutils.pack_array(builder, [length])])


@lower_builtin(len, _Span)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], [1, 0])


@lower_builtin(operator.getitem, _Span, types.Integer)
@lower_builtin(operator.getitem, _Span, types.BaseTuple)
def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _address(context, builder, signature, arguments)
    if isinstance(signature.return_type, _Span):
        return _line(builder, address, builder.extract_value(arguments[0], [1, 1]))
    return context.unpack_value(builder, signature.return_type, address)


@lower_builtin(operator.getitem, _Span, types.SliceType)
def _part(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    view, bounds = arguments[0], context.make_helper(builder, signature.args[1], arguments[1])
    length, first = builder.extract_value(view, [1, 0]), builder.gep(builder.extract_value(view, 0), [bounds.start])
    stop = builder.select(builder.icmp_signed("<", bounds.stop, length), bounds.stop, length)
    return _line(builder, first, builder.sub(stop, bounds.start))


@lower_builtin(operator.setitem, _Span, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    dtype = signature.args[0].dtype
    value = context.cast(builder, arguments[2], signature.args[2], dtype)
    context.pack_value(builder, dtype, value, _address(context, builder, signature, arguments))
    return context.get_dummy_value()


class _Fields(types.Type):
    """The address of a named tuple's fields. numba would copy them all at every call."""

    def __init__(self, name: str, kinds: dict[str, Any]) -> None:
        self.kinds = kinds
        super().__init__(f"&{name}({', '.join(map(str, kinds.values()))})")


@register_model(_Fields)
class _FieldsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Fields) -> None:
        fields = ir.LiteralStructType([manager.lookup(each).get_value_type() for each in kind.kinds.values()])
        super().__init__(manager, kind, fields.as_pointer())

    def from_argument(self, builder: Any, address: Any) -> Any:
        # Nothing changes the fields, so a loop need read them only once.
        address.add_attribute("noalias")
        return address


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Fields

    def generic_resolve(self, kind: _Fields, name: str) -> Any:  # type: ignore[override]
        return kind.kinds.get(name)


@lower_getattr_generic(_Fields)
def _field(context: Any, builder: Any, kind: _Fields, address: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, address, 0, list(kind.kinds).index(name)))

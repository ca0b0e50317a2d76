"""Arrays as bare pointers, for kernels that do little work at each of very many calls.

A pointer has no length, no negative indices and no count of references. So it costs nothing to pass on, and compiles
several times as fast as an array. Python must hold the array meanwhile, and its items must not be booleans.
In plain Python, a pointer is the array itself.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_getattr_generic, models, register_model

from galaxy_gui.core.compiled import intrinsic_or

# numba compiles a kernel anew for each constant that it is given, unless that goes through one of these.
int64 = cast(Callable[[Any], int], np.int64)
flag = cast(Callable[[Any], bool], np.bool_)


@intrinsic_or(lambda array: array.reshape(-1))
def pointer(typing: Any, array: Any) -> Any:
    """To the first item of a contiguous array."""
    return _kind(array)(array), lambda context, builder, _, arguments: _data(context, builder, array, arguments[0])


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


@intrinsic_or(lambda fields: fields)
def pointers(typing: Any, fields: Any) -> Any:
    """A named tuple's fields, with a pointer for each array, which must have one dimension. It ends with the caller."""
    result = _Fields(fields.instance_class.__name__, dict(zip(fields.fields, map(_kind, fields), strict=True)))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = cgutils.alloca_once(builder, context.get_value_type(result).pointee)
        for place, kind in enumerate(fields):
            value = _data(context, builder, kind, builder.extract_value(arguments[0], place))
            builder.store(value, cgutils.gep_inbounds(builder, address, 0, place))
        return address

    return result(fields), generate


@intrinsic_or(lambda items, count: items[count:])
def after(typing: Any, items: Any, count: Any) -> Any:
    """A pointer past the first `count` items."""
    return items(items, types.int64), _step


@intrinsic_or(lambda records, index: records[index])
def record_at(typing: Any, records: Any, index: Any) -> Any:
    """One of the records, in place. Indexing a pointer would not give that."""
    return records.dtype(records, types.int64), _step


@intrinsic_or(lambda: None)
def plain_loops(typing: Any) -> Any:
    """Keep the calling kernel's loops as written. Short ones gain nothing by unrolling, which is slow to compile."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.add("optsize")
        return context.get_dummy_value()

    return types.none(), generate


def _step(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.gep(arguments[0], [arguments[1]])


def _kind(kind: Any) -> Any:
    return types.CPointer(kind.dtype) if isinstance(kind, types.Array) and kind.is_c_contig else kind


def _data(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    return context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value

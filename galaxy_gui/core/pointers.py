"""Arrays as bare pointers, for kernels that do little work at each of very many calls.

A pointer has no length, no negative indices and no count of references. So it costs nothing to pass on, and compiles
several times as fast as an array. Python must hold the array meanwhile, and its items must not be booleans.
In plain Python, a pointer is the array itself.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from galaxy_gui.core.compiled import intrinsic_or


@intrinsic_or(lambda array: array.reshape(-1))
def pointer(typing: Any, array: Any) -> Any:
    """To the first item of a contiguous array."""
    return _kind(array)(array), lambda context, builder, _, arguments: _data(context, builder, array, arguments[0])


class _Fields(types.NamedTuple):
    """A named tuple that is passed by its address. numba would copy every field at every call."""

    def __init__(self, kinds: Any, tuple_class: type) -> None:
        super().__init__(kinds, tuple_class)
        self.name = "&" + self.name


@register_model(_Fields)
class _FieldsModel(models.StructModel):
    """The fields, and then the address of a copy of them."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [*zip(kind.fields, kind.types, strict=True), ("_address", types.voidptr)])

    def get_argument_type(self) -> Any:
        return self.get_value_type().as_pointer()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return builder.bitcast(self.get(builder, value, "_address"), self.get_argument_type())

    def from_argument(self, builder: Any, address: Any) -> Any:
        value, index = self.get_value_type()(None), ir.IntType(32)
        for place in range(self.field_count):
            value = self.set(builder, value, builder.load(builder.gep(address, [index(0), index(place)])), place)
        return value


@intrinsic_or(lambda fields: fields)
def pointers(typing: Any, fields: Any) -> Any:
    """A named tuple with a pointer for each array, which must have one dimension. It lasts as long as the caller."""
    result = _Fields([_kind(each) for each in fields], fields.instance_class)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            address = builder.alloca(context.get_value_type(result))
        values = [
            _data(context, builder, kind, builder.extract_value(arguments[0], at)) for at, kind in enumerate(fields)
        ]
        made = context.make_tuple(
            builder, result, [*values, builder.bitcast(address, context.get_value_type(types.voidptr))]
        )
        builder.store(made, address)
        return made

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

"""A SIMD vector of WIDTH floats for kernels, held in registers.

Arithmetic on it reads like scalar code and acts on every lane. A loop left to the compiler's
vectoriser keeps its running sums in memory; these stay in registers, which doubles the speed.
LLVM lowers them to whatever vectors the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 32
NARROW = 8
"""The width of a second kind of vector, for work that has few independent items."""
Vector = Any

_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)
_FUSED = ("contract",)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(f"Vector{width}")
        self.width = width

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.DoubleType(), self.width)


_VECTOR, _NARROW_VECTOR = _VectorType(WIDTH), _VectorType(NARROW)
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))


def _repeat(builder: Any, value: Any, vector: _VectorType) -> Any:
    first = builder.insert_element(vector.llvm(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.width)(None))


def _define(function: Any, arity: int, emit: Callable[..., Any], result: Any = None) -> None:
    """Teach numba `function` on vectors. Numbers among its arguments fill every lane."""

    def result_of(*kinds: Any) -> Any:
        found = {_VECTOR} if function is fill else {_VECTOR, _NARROW_VECTOR}.intersection(kinds)
        return (result or found.pop()) if len(found) == 1 else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [
            value
            if isinstance(kind, _VectorType)
            else _repeat(
                builder, context.cast(builder, value, kind, types.float64), signature.return_type
            )
            for value, kind in zip(arguments, signature.args, strict=True)
        ]
        return emit(builder, *values)

    typers = {
        1: lambda a: result_of(a),
        2: lambda a, b: result_of(a, b),
        4: lambda a, b, c, d: result_of(a, b, c, d),
    }
    type_callable(function)(lambda context: typers[arity])
    if arity == 2:
        for pair in (
            (_VectorType, _VectorType),
            (_VectorType, types.Number),
            (types.Number, _VectorType),
        ):
            lower_builtin(function, *pair)(lower)
    else:
        lower_builtin(function, *[types.Any] * arity)(lower)


def _call(builder: Any, name: str, result: Any, *values: Any, flags: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    name = f"llvm.{name}.v{values[-1].type.count}f64"
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, values, fastmath=flags)


def _in_kernels_only(name: str) -> Any:
    def function(*arguments: Any) -> Any:
        raise TypeError(f"{name} works only inside a kernel")

    function.__name__ = name
    return function


load = _in_kernels_only("load")
"""load(array, index): the WIDTH values of a C-ordered array from the tuple `index` onwards."""
load_narrow = _in_kernels_only("load_narrow")
"""As `load`, but NARROW values. They mix with numbers, and not with the wider kind."""
store = _in_kernels_only("store")
"""store(array, index, vector): the reverse of load. An integer array takes the whole parts."""
fill = _in_kernels_only("fill")
"""fill(number): that number in every lane."""
if_above = _in_kernels_only("if_above")
"""if_above(a, b, yes, no): yes in the lanes where a > b, and no in the others."""
total = _in_kernels_only("total")
"""total(vector): their sum, as a number."""
root = _in_kernels_only("root")
magnitude = _in_kernels_only("magnitude")
nearest_whole = _in_kernels_only("nearest_whole")
power_of_two = _in_kernels_only("power_of_two")
"""power_of_two(vector): 2 to the power of whole numbers from -1022 to 1023; 0 at -1023."""
exponent_of = _in_kernels_only("exponent_of")
"""exponent_of(vector): the floor of the base-2 logarithm of positive numbers."""


def _power_of_two(builder: Any, exponents: Any) -> Any:
    # Beside 2**52 the whole part of a float lands in its lowest bits, with no conversion.
    biased = builder.bitcast(builder.fadd(exponents, _DOUBLES(2.0**52 + 1023)), _INTEGERS)
    return builder.bitcast(builder.shl(biased, _INTEGERS(52)), _DOUBLES)


def _exponent_of(builder: Any, values: Any) -> Any:
    biased = builder.lshr(builder.bitcast(values, _INTEGERS), _INTEGERS(52))
    narrow = builder.trunc(biased, ir.VectorType(ir.IntType(32), WIDTH))
    return builder.fsub(builder.sitofp(narrow, _DOUBLES), _DOUBLES(1023.0))


def _total(builder: Any, values: Any) -> Any:
    zero = ir.DoubleType()(0.0)
    return _call(builder, "vector.reduce.fadd", zero.type, zero, values, flags=("reassoc",))


for _operator in operator.add, operator.iadd:
    _define(_operator, 2, lambda builder, a, b: builder.fadd(a, b, flags=_FUSED))
for _operator in operator.sub, operator.isub:
    _define(_operator, 2, lambda builder, a, b: builder.fsub(a, b, flags=_FUSED))
for _operator in operator.mul, operator.imul:
    _define(_operator, 2, lambda builder, a, b: builder.fmul(a, b, flags=_FUSED))
_define(operator.truediv, 2, lambda builder, a, b: builder.fdiv(a, b))
_define(fill, 1, lambda builder, a: a)
_define(if_above, 4, lambda ir, a, b, yes, no: ir.select(ir.fcmp_ordered(">", a, b), yes, no))
_define(total, 1, _total, types.float64)
_define(root, 1, lambda builder, a: _call(builder, "sqrt", a.type, a))
_define(magnitude, 1, lambda builder, a: _call(builder, "fabs", a.type, a))
_define(nearest_whole, 1, lambda builder, a: _call(builder, "rint", a.type, a))
_define(power_of_two, 1, _power_of_two)
_define(exponent_of, 1, _exponent_of)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, width: int) -> Any:
    array_kind, index_kind = signature.args[:2]
    array = context.make_array(array_kind)(context, builder, arguments[0])
    index = [
        context.cast(builder, value, kind, types.intp)
        for value, kind in zip(cgutils.unpack_tuple(builder, arguments[1]), index_kind, strict=True)
    ]
    first = cgutils.get_item_pointer(context, builder, array_kind, array, index)
    element = context.get_data_type(array_kind.dtype)
    return builder.bitcast(first, ir.VectorType(element, width).as_pointer())


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vector = signature.return_type
    address = _address(context, builder, signature, arguments, vector.width)
    return builder.load(address, typ=vector.llvm, align=8)


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    value, element, width = arguments[2], signature.args[0].dtype, signature.args[2].width
    if element != types.float64:
        value = builder.fptosi(value, ir.VectorType(context.get_data_type(element), width))
    builder.store(value, _address(context, builder, signature, arguments, width), align=1)
    return context.get_dummy_value()


def _can_load(array: Any, index: Any) -> Any:
    is_right = array.layout == "C" and array.ndim == len(index) and array.dtype == types.float64
    return _VECTOR if is_right else None


def _can_store(array: Any, index: Any, vector: Any) -> Any:
    is_right = array.layout == "C" and array.ndim == len(index) and isinstance(vector, _VectorType)
    return types.none if is_right else None


type_callable(load)(lambda context: _can_load)
type_callable(load_narrow)(lambda context: lambda a, b: _can_load(a, b) and _NARROW_VECTOR)
type_callable(store)(lambda context: _can_store)
lower_builtin(load, types.Array, types.BaseTuple)(_load)
lower_builtin(load_narrow, types.Array, types.BaseTuple)(_load)
lower_builtin(store, types.Array, types.BaseTuple, _VectorType)(_store)

"""Processor instructions for bit sets, which numba does not reach by itself."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 8  # a bit set is a row of 64-bit words, whose number is a positive multiple of this


def words_for(bits: int) -> int:
    return -(-max(bits, 1) // (64 * LANES)) * LANES


@intrinsic
def count_both(_typing: Any, left: Any, i: Any, right: Any, j: Any) -> Any:
    """For kernels: the bits set in both `left[i]` and `right[j]`, rows of contiguous matrices.

    Written as vectors, since rows are too short for the compiler to vectorise a loop over them.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        vector = ir.VectorType(word, LANES)
        rows = []
        for place in (0, 2):
            array = context.make_array(signature.args[place])(context, builder, arguments[place])
            words = builder.extract_value(array.shape, 1)
            start = builder.gep(array.data, [builder.mul(arguments[place + 1], words)])
            rows.append(builder.bitcast(start, vector.as_pointer()))

        def call(name: str, result: Any, value: Any) -> Any:
            kind = ir.FunctionType(result, [vector])
            function = builder.module.declare_intrinsic(f"{name}.v{LANES}i64", fnty=kind)
            return builder.call(function, [value])

        entry, loop, done = builder.block, *(builder.append_basic_block() for _ in range(2))
        builder.branch(loop)
        builder.position_at_end(loop)
        index, before = builder.phi(word), builder.phi(vector)
        a, b = (builder.load(builder.gep(row, [index]), align=8) for row in rows)
        totals = builder.add(before, call("llvm.ctpop", vector, builder.and_(a, b)))
        following = builder.add(index, word(1))
        for phi, initial, later in ((index, word(0), following), (before, vector(None), totals)):
            phi.add_incoming(initial, entry)
            phi.add_incoming(later, loop)
        more = builder.icmp_unsigned("<", following, builder.udiv(words, word(LANES)))
        builder.cbranch(more, loop, done)
        builder.position_at_end(done)
        return call("llvm.vector.reduce.add", word, totals)

    if left.layout == right.layout == "C" and left.ndim == right.ndim == 2:
        return types.int64(left, types.int64, right, types.int64), generate
    return None


@intrinsic
def prefetch(_typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """For kernels: start to load this element of a contiguous matrix, which is needed soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        start = builder.mul(arguments[1], builder.extract_value(array.shape, 1))
        place = builder.gep(array.data, [builder.add(start, arguments[2])])
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # to read, to keep, and as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (place, *flags)])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), [place, *flags]
        )

    return types.void(matrix, types.int64, types.int64), generate


@intrinsic
def lowest_bit(_typing: Any, word: Any) -> Any:
    """For kernels: the place of the lowest set bit of a word that is not 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.uint64), generate

"""Python's integer arithmetic in 64 bits, with a fault where the result would not fit."""

from engine.rules import semantics
from engine.rules.llvm.builder import ANY_INTEGER, BIT, LONG, FunctionBuilder, Value
from engine.rules.tree import Location

SMALLEST, LARGEST = ANY_INTEGER
PLAIN = {"+": "add", "-": "sub", "*": "mul"}
BITWISE = {"&": "and_", "|": "or_", "^": "xor"}
LARGEST_UNROLLED_POWER = 4


def operate(builder: FunctionBuilder, at: Location, symbol: str, left: Value, right: Value) -> Value:
    if symbol in PLAIN:
        return _plain(builder, at, symbol, left, right)
    if symbol in BITWISE:
        return getattr(builder, BITWISE[symbol])(left, right)
    if symbol in ("//", "%"):
        return _divide(builder, at, symbol, left, right)
    if symbol == "**":
        return _power(builder, at, left, right)
    return _shift(builder, at, symbol, left, right)


def absolute(builder: FunctionBuilder, at: Location, value: Value) -> Value:
    builder.require_between(value, SMALLEST + 1, LARGEST, at, semantics.OVERFLOW)
    return builder.with_range(
        builder.intrinsic("abs", value, BIT(0)), 0, min(LARGEST, max(map(abs, builder.range_of(value))))
    )


def _plain(builder: FunctionBuilder, at: Location, symbol: str, left: Value, right: Value) -> Value:
    corners = [semantics.OPERATORS[symbol](a, b) for a in builder.range_of(left) for b in builder.range_of(right)]
    if min(corners) >= SMALLEST and max(corners) <= LARGEST:
        return builder.with_range(
            getattr(builder, PLAIN[symbol])(left, right, flags=["nsw"]), min(corners), max(corners)
        )
    outcome = getattr(builder, f"s{PLAIN[symbol]}_with_overflow")(left, right)
    builder.require(builder.not_(builder.extract_value(outcome, 1)), at, semantics.OVERFLOW)
    return builder.extract_value(outcome, 0)


def _divide(builder: FunctionBuilder, at: Location, symbol: str, left: Value, right: Value) -> Value:
    """The processor rounds towards zero, and Python down."""
    (least, most), (least_divisor, most_divisor) = builder.range_of(left), builder.range_of(right)
    if least >= 0 and least_divisor > 0:
        if symbol == "%":
            return builder.with_range(builder.urem(left, right), 0, most_divisor - 1)
        return builder.with_range(builder.udiv(left, right), 0, most // least_divisor)

    if least_divisor <= 0 <= most_divisor:
        builder.require(builder.icmp_signed("!=", right, LONG(0)), at, semantics.DIVISION_BY_ZERO)
    if least == SMALLEST and least_divisor < 0:  # The smallest integer over -1 would trap.
        traps = builder.and_(
            builder.icmp_signed("==", left, LONG(SMALLEST)), builder.icmp_signed("==", right, LONG(-1))
        )
        if symbol == "//":
            builder.require(builder.not_(traps), at, semantics.OVERFLOW)
        else:
            left = builder.select(traps, LONG(0), left)
    rest = builder.srem(left, right)
    rounded_up = builder.icmp_signed("<", rest if least_divisor > 0 else builder.xor(rest, right), LONG(0))
    if least_divisor <= 0:
        rounded_up = builder.and_(rounded_up, builder.icmp_signed("!=", rest, LONG(0)))
    if symbol == "//":
        quotient = builder.sub(builder.sdiv(left, right), builder.widen(rounded_up))
        return builder.with_range(quotient, min(least, 0), max(most, 0)) if least_divisor > 0 else quotient
    remainder = builder.select(rounded_up, builder.add(rest, right), rest)
    return builder.with_range(remainder, min(0, least_divisor + 1), max(0, most_divisor - 1))


def _power(builder: FunctionBuilder, at: Location, base: Value, exponent: Value) -> Value:
    least, most = builder.range_of(exponent)
    if 1 <= least == most <= LARGEST_UNROLLED_POWER:
        power = base
        for _ in range(least - 1):
            power = _plain(builder, at, "*", power, base)
        return power

    # By repeated squaring, which takes at most 63 iterations.
    builder.require_between(exponent, 0, LARGEST, at, semantics.NEGATIVE_POWER)
    product, square, bits = (builder.slot(LONG, value) for value in (LONG(1), base, exponent))
    top, done = builder.label(), builder.label()
    builder.enter(top)
    factor = builder.select(builder.trunc(builder.get(bits), BIT), builder.get(square), LONG(1))
    builder.store(_plain(builder, at, "*", builder.get(product), factor), product)
    builder.store(builder.lshr(builder.get(bits), LONG(1)), bits)
    builder.unless(builder.icmp_signed("!=", builder.get(bits), LONG(0)), done)
    builder.store(_plain(builder, at, "*", builder.get(square), builder.get(square)), square)
    builder.branch(top)
    builder.position_at_end(done)
    return builder.get(product)


def _shift(builder: FunctionBuilder, at: Location, symbol: str, bits: Value, count: Value) -> Value:
    builder.require_between(count, 0, LARGEST, at, semantics.NEGATIVE_SHIFT)
    capped = builder.intrinsic("umin", count, LONG(63))
    if symbol == ">>":
        return builder.ashr(bits, capped)
    shifted = builder.shl(bits, capped)
    in_range = builder.or_(builder.icmp_signed("==", count, capped), builder.icmp_signed("==", bits, LONG(0)))
    nothing_lost = builder.icmp_signed("==", builder.ashr(shifted, capped), bits)
    builder.require(builder.and_(in_range, nothing_lost), at, semantics.OVERFLOW)
    return shifted

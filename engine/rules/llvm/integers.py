"""Python's integer arithmetic in 64 bits, with a fault where the result would not fit."""

from engine.rules import semantics
from engine.rules.llvm.writer import ANY_INTEGER, BIT, LONG, Value, Writer
from engine.rules.tree import Position

SMALLEST, LARGEST = ANY_INTEGER
PLAIN = {"+": "add", "-": "sub", "*": "mul"}
BITWISE = {"&": "and_", "|": "or_", "^": "xor"}
LARGEST_UNROLLED_POWER = 4


def operate(writer: Writer, at: Position, symbol: str, left: Value, right: Value) -> Value:
    if symbol in PLAIN:
        return _plain(writer, at, symbol, left, right)
    if symbol in BITWISE:
        return getattr(writer, BITWISE[symbol])(left, right)
    if symbol in ("//", "%"):
        return _divide(writer, at, symbol, left, right)
    if symbol == "**":
        return _power(writer, at, left, right)
    return _shift(writer, at, symbol, left, right)


def absolute(writer: Writer, at: Position, value: Value) -> Value:
    writer.require_between(value, SMALLEST + 1, LARGEST, at, semantics.OVERFLOW)
    return writer.spanning(writer.intrinsic("abs", value, BIT(0)), 0, min(LARGEST, max(map(abs, writer.span(value)))))


def _plain(writer: Writer, at: Position, symbol: str, left: Value, right: Value) -> Value:
    corners = [semantics.OPERATORS[symbol](a, b) for a in writer.span(left) for b in writer.span(right)]
    if min(corners) >= SMALLEST and max(corners) <= LARGEST:
        return writer.spanning(getattr(writer, PLAIN[symbol])(left, right, flags=["nsw"]), min(corners), max(corners))
    outcome = getattr(writer, f"s{PLAIN[symbol]}_with_overflow")(left, right)
    writer.require(writer.not_(writer.extract_value(outcome, 1)), at, semantics.OVERFLOW)
    return writer.extract_value(outcome, 0)


def _divide(writer: Writer, at: Position, symbol: str, left: Value, right: Value) -> Value:
    """The processor rounds towards zero, and Python down."""
    (least, most), (least_divisor, most_divisor) = writer.span(left), writer.span(right)
    if least >= 0 and least_divisor > 0:
        if symbol == "%":
            return writer.spanning(writer.urem(left, right), 0, most_divisor - 1)
        return writer.spanning(writer.udiv(left, right), 0, most // least_divisor)

    if least_divisor <= 0 <= most_divisor:
        writer.require(writer.icmp_signed("!=", right, LONG(0)), at, semantics.DIVISION_BY_ZERO)
    if least == SMALLEST and least_divisor < 0:  # The smallest integer over -1 would trap.
        traps = writer.and_(writer.icmp_signed("==", left, LONG(SMALLEST)), writer.icmp_signed("==", right, LONG(-1)))
        if symbol == "//":
            writer.require(writer.not_(traps), at, semantics.OVERFLOW)
        else:
            left = writer.select(traps, LONG(0), left)
    rest = writer.srem(left, right)
    rounded_up = writer.icmp_signed("<", rest if least_divisor > 0 else writer.xor(rest, right), LONG(0))
    if least_divisor <= 0:
        rounded_up = writer.and_(rounded_up, writer.icmp_signed("!=", rest, LONG(0)))
    if symbol == "//":
        quotient = writer.sub(writer.sdiv(left, right), writer.widen(rounded_up))
        return writer.spanning(quotient, min(least, 0), max(most, 0)) if least_divisor > 0 else quotient
    remainder = writer.select(rounded_up, writer.add(rest, right), rest)
    return writer.spanning(remainder, min(0, least_divisor + 1), max(0, most_divisor - 1))


def _power(writer: Writer, at: Position, base: Value, exponent: Value) -> Value:
    least, most = writer.span(exponent)
    if 1 <= least == most <= LARGEST_UNROLLED_POWER:
        power = base
        for _ in range(least - 1):
            power = _plain(writer, at, "*", power, base)
        return power

    # By repeated squaring, which takes at most 63 turns.
    writer.require_between(exponent, 0, LARGEST, at, semantics.NEGATIVE_POWER)
    product, square, bits = (writer.slot(LONG, value) for value in (LONG(1), base, exponent))
    top, done = writer.label(), writer.label()
    writer.enter(top)
    factor = writer.select(writer.trunc(writer.get(bits), BIT), writer.get(square), LONG(1))
    writer.store(_plain(writer, at, "*", writer.get(product), factor), product)
    writer.store(writer.lshr(writer.get(bits), LONG(1)), bits)
    writer.unless(writer.icmp_signed("!=", writer.get(bits), LONG(0)), done)
    writer.store(_plain(writer, at, "*", writer.get(square), writer.get(square)), square)
    writer.branch(top)
    writer.position_at_end(done)
    return writer.get(product)


def _shift(writer: Writer, at: Position, symbol: str, bits: Value, count: Value) -> Value:
    writer.require_between(count, 0, LARGEST, at, semantics.NEGATIVE_SHIFT)
    capped = writer.intrinsic("umin", count, LONG(63))
    if symbol == ">>":
        return writer.ashr(bits, capped)
    shifted = writer.shl(bits, capped)
    in_range = writer.or_(writer.icmp_signed("==", count, capped), writer.icmp_signed("==", bits, LONG(0)))
    nothing_lost = writer.icmp_signed("==", writer.ashr(shifted, capped), bits)
    writer.require(writer.and_(in_range, nothing_lost), at, semantics.OVERFLOW)
    return shifted

"""What a term of a model can do with its operands. operations.pxd lists the same names, in the same order, for C."""

from enum import IntEnum, auto


class Op(IntEnum):
    CONSTANT = 0
    VARIABLE = auto()
    FAULT = auto()  # Has no value, like 1 // 0.
    SUM = auto()  # A number, plus each operand times its factor.
    MIN = auto()
    MAX = auto()
    CHOICE = auto()
    ARRAY = auto()  # Only ever the first operand of an ELEMENT.
    ELEMENT = auto()

    # These give 0 or 1. ALL and ANY take such operands, and stop at the first that decides.
    ALL = auto()
    ANY = auto()
    DISTINCT = auto()
    CUMULATIVE = auto()  # Of the starts of some tasks, then their durations, then their uses, and last a capacity.
    CIRCUIT = auto()
    LESS = auto()
    AT_MOST = auto()
    EQUAL = auto()
    UNEQUAL = auto()

    # The rest are functions of one or two numbers: see arithmetic.py.
    ABS = auto()
    PRODUCT = auto()
    DIVIDE = auto()
    FLOOR_DIVIDE = auto()
    MODULO = auto()
    POWER = auto()
    BIT_AND = auto()
    BIT_OR = auto()
    BIT_XOR = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    SIN = auto()
    COS = auto()

    # And these never fall as their operand grows.
    TO_REAL = auto()
    SQRT = auto()
    EXP = auto()
    LOG = auto()
    TANH = auto()
    TRUNCATE = auto()
    ROUND = auto()
    FLOOR = auto()
    CEIL = auto()

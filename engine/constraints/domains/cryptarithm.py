"""Equations in which each letter stands for a different digit."""

import functools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from engine.constraints.model.builder import ModelBuilder
from engine.constraints.model.model import ConstraintModel
from engine.constraints.model.operations import Op
from engine.constraints.model.terms import Value
from engine.constraints.problem import ConstraintProblem, read_value
from engine.errors import Invalid, quote, within

LONGEST_EQUATION = 4_000
MOST_DIGITS = 100  # In a word, or in the words of a product together.
MOST_DIGITS_AT_ONCE = 15  # Longer numbers are compared by their remainders.
LAST_COLUMNS = 6
FIRST_MODULUS = 1_000_001

Product = tuple[int, list[str]]  # A sign, and words to multiply. The products of an equation add up to 0.


def read_equation(equation: str) -> list[Product]:
    if len(equation) > LONGEST_EQUATION:
        raise Invalid(f"An equation may have {LONGEST_EQUATION:,} characters, and this has {len(equation):,}.")
    products: list[Product] = [(1, [])]
    side, wants_word = 1, True
    for token in re.finditer(r"(?P<word>(?:[^\W\d_]|[0-9])+)|==|\S", equation.replace("\ufeff", " ")):
        text, place = token[0], f"Character {token.start() + 1}"
        if wants_word and not token["word"]:
            raise Invalid(f"{place}: expected a word, not {quote(text)}. Write it like SEND + MORE = MONEY.")
        if wants_word:
            products[-1][1].append(text.upper())
            if sum(map(len, products[-1][1])) > MOST_DIGITS:
                raise Invalid(f"{place}: a word, or a product of words, may have {MOST_DIGITS} letters.")
        elif text in ("=", "==") and side == 1:
            side = -1
            products.append((side, []))
        elif text in ("+", "-"):
            products.append((side if text == "+" else -side, []))
        elif text != "*":
            raise Invalid(f"{place}: expected {'+, -, * or =' if side == 1 else '+, - or *'}, not {quote(text)}.")
        wants_word = not wants_word
    if wants_word or side == 1:
        raise Invalid("An equation needs words on both sides of one =, like SEND + MORE = MONEY.")
    return products


class Cryptarithm(ConstraintProblem):
    kind = "cryptarithm"

    def __init__(self, products: Sequence[Product]) -> None:
        words = [word for _, factors in products for word in factors]
        self.letters = [letter for letter in dict.fromkeys("".join(words)) if letter not in "0123456789"]
        leading = {word[0] for word in words if len(word) > 1}
        builder = ModelBuilder()
        self.terms, self.products = builder.terms, products
        self.digits: dict[str, Value] = {str(digit): digit for digit in range(10)}
        self.digits |= {letter: builder.variable(range(letter in leading, 10)) for letter in self.letters}
        builder.require(self.terms.distinct([self.digits[letter] for letter in self.letters]))

        longest = max(sum(map(len, factors)) for _, factors in products)
        moduli: list[int | None] = [None]
        if longest > MOST_DIGITS_AT_ONCE:
            moduli = list(_coprime_moduli(len(products) * 10**longest))
        # The last columns on their own are implied, but they rule out digits much sooner.
        moduli += [10**columns for columns in range(1, min(longest, LAST_COLUMNS + 1))]
        for modulus in moduli if len(self.letters) <= 10 else ():
            builder.require(self.terms.compare(Op.EQUAL, self._difference(modulus), 0))
        self.model = ConstraintModel(builder)

    def _difference(self, modulus: int | None) -> Value:
        """Return the left side less the right, or the remainder of that."""

        def reduced(value: Value) -> Value:
            return self.terms.apply(Op.MODULO, value, modulus) if modulus else value

        def number(word: str) -> Value:
            return self.terms.total([(pow(10, at, modulus), self.digits[c]) for at, c in enumerate(reversed(word))])

        def times(a: Value, b: Value) -> Value:
            return self.terms.apply(Op.PRODUCT, reduced(a), reduced(b))

        parts = [(sign, functools.reduce(times, map(number, factors))) for sign, factors in self.products]
        return reduced(self.terms.total(parts))

    def describe(self, values: Sequence[int]) -> dict[str, int]:
        return dict(zip(self.letters, values, strict=True))

    def read(self, solution: Any) -> list[int]:
        if not isinstance(solution, dict) or sorted(key.upper() for key in solution) != sorted(self.letters):
            raise Invalid(f"Expected an object with a digit for each of {', '.join(self.letters[:26])}.")
        keys = {key.upper(): key for key in solution}
        values: list[int] = []
        for letter, digits in zip(self.letters, self.model.builder.domains, strict=True):
            with within(keys[letter]):
                values += read_value(solution[keys[letter]], digits)
        return values

    def infeasibility_warnings(self, conflict: Sequence[int]) -> list[str]:
        return [f"There are {len(self.letters)} letters, and only 10 digits."] if len(self.letters) > 10 else []


def _coprime_moduli(limit: int) -> Iterator[int]:
    """Yield enough moduli that, by the Chinese remainder theorem, they all divide no number below `limit` but 0."""
    product, modulus = 1, FIRST_MODULUS
    while product < limit:
        if math.gcd(product, modulus) == 1:
            product *= modulus
            yield modulus
        modulus += 1

"""Subtree crossover and mutation. Koza (1992), "Genetic Programming"."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
import numpy as np

if TYPE_CHECKING:
    from engine.optimisation.domains.formulas.columns import ADD, CONSTANT, INPUT, MULTIPLY, SUBTRACT, arity
    from engine.rng import Random

    Formula: Any
    Gene: Any
else:
    from cython.cimports.engine.optimisation.domains.formulas.columns import (
        ADD,
        CONSTANT,
        INPUT,
        MULTIPLY,
        SUBTRACT,
        arity,
    )
    from cython.cimports.engine.rng import Random

NONE = cython.declare(cython.const[cython.int], -1)
LARGEST_FRESH_TREE = cython.declare(cython.const[cython.int], 6)


@cython.final
@cython.cclass
class Variation:
    """A child's genes are `written` in postfix order, and then `finish` tidies them into a formula."""

    if TYPE_CHECKING:  # Declared in variation.pxd.
        written: Any

    def __init__(self, operations: list[int], inputs: int, rng: Random) -> None:
        self.rng, self.inputs = rng, inputs
        self.unary = np.array([op for op in operations if arity(op) == 1], np.intc)
        self.binary = np.array([op for op in operations if arity(op) == 2], np.intc)
        self.joiner = ADD if ADD in operations else SUBTRACT if SUBTRACT in operations else NONE
        self.multiplies = MULTIPLY in operations

    def random_formula(self, child: cython.pointer[Formula], longest: cython.int) -> cython.bint:
        self.length = 0
        self.write_tree(1 + self.rng.below(min(longest, 2 * LARGEST_FRESH_TREE)))
        return self.finish(child, longest)

    def breed(
        self,
        parent: cython.pointer[cython.const[Formula]],
        donor: cython.pointer[cython.const[Formula]],
        child: cython.pointer[Formula],
        longest: cython.int,
    ) -> cython.bint:
        """Rewrite one subtree, and favour the whole tree. Return false if the child is too long."""
        node = self.rng.below(parent.length) if self.rng.below(5) else parent.length - 1
        self.length = 0
        self.copy(parent, 0, node + 1 - parent.genes[node].size)
        self.rewrite(parent, node, donor)
        self.copy(parent, node + 1, parent.length)
        return self.finish(child, longest)

    def rewrite(
        self,
        parent: cython.pointer[cython.const[Formula]],
        node: cython.int,
        donor: cython.pointer[cython.const[Formula]],
    ) -> cython.void:
        first: cython.int = node + 1 - parent.genes[node].size
        operands = arity(parent.genes[node].op)
        kind = self.rng.below(10)
        if kind < 2 and operands:  # Change its operation.
            self.copy(parent, first, node)
            self.write(self.draw(operands))
        elif kind == 2 and operands:  # Hoist a part of it.
            part = first + self.rng.below(node - first)
            self.copy(parent, part + 1 - parent.genes[part].size, part + 1)
        elif kind == 3 and self.unary.shape[0]:
            self.copy(parent, first, node + 1)
            self.write(self.draw(1))
        elif kind == 4 and self.joiner != NONE and self.multiplies:  # Add a term, which starts with little weight.
            self.copy(parent, first, node + 1)
            self.write(CONSTANT)
            self.written[self.length - 1].value *= 0.01
            self.write_operand(donor)
            self.write(MULTIPLY)
            self.write(self.joiner)
        elif 5 <= kind < 8 and self.binary.shape[0]:  # Make it an operand, on either side.
            is_first: cython.bint = self.rng.below(3)
            self.copy(parent, first, node + 1 if is_first else first)
            self.write_operand(donor)
            self.copy(parent, first, first if is_first else node + 1)
            self.write(self.draw(2))
        else:
            self.write_operand(donor)

    def write_operand(self, donor: cython.pointer[cython.const[Formula]]) -> cython.void:
        """Write a leaf, a small random tree, or a subtree of the donor."""
        source = self.rng.below(3)
        if source == 2:
            node = self.rng.below(donor.length)
            self.copy(donor, node + 1 - donor.genes[node].size, node + 1)
        else:
            self.write_tree(2 + self.rng.below(LARGEST_FRESH_TREE - 1) if source else 1)

    def write_tree(self, size: cython.int) -> cython.void:
        if size > 2 and self.binary.shape[0] and (self.rng.below(4) or not self.unary.shape[0]):
            left = 1 + self.rng.below(size - 2)
            self.write_tree(left)
            self.write_tree(size - 1 - left)
            self.write(self.draw(2))
        elif size > 1 and self.unary.shape[0]:
            self.write_tree(size - 1)
            self.write(self.draw(1))
        else:
            self.write(INPUT if self.rng.below(3) else CONSTANT)

    def write(self, op: cython.int) -> cython.void:
        gene = self.written + self.length
        gene.op, gene.column, gene.value = op, self.rng.below(self.inputs), 1
        if op == CONSTANT and self.rng.below(3):
            gene.value = 2 * self.rng.normal()
        self.length += 1

    def copy(self, source: cython.pointer[cython.const[Formula]], first: cython.int, stop: cython.int) -> cython.void:
        node: cython.int
        for node in range(first, stop):
            self.written[self.length] = source.genes[node]
            self.length += 1

    def draw(self, operands: cython.int) -> cython.int:
        if operands == 1:
            return self.unary[self.rng.below(self.unary.shape[0])]
        return self.binary[self.rng.below(self.binary.shape[0])]

    def finish(self, child: cython.pointer[Formula], longest: cython.int) -> cython.bint:
        """Measure the subtrees. An operation on nothing but constants becomes one constant, to be fitted."""
        genes = self.written
        length: cython.int = 0
        node: cython.int
        for node in range(self.length):
            gene = genes[node]
            operands = arity(gene.op)
            if operands and genes[length - 1].op == CONSTANT and genes[length - operands].op == CONSTANT:
                length -= operands - 1
                continue
            gene.size = 1
            for _ in range(operands):
                gene.size += genes[length - gene.size].size
            genes[length] = gene
            length += 1
        child.length = length
        for node in range(length if length <= longest else 0):
            child.genes[node] = genes[node]
        return length <= longest

"""Reads and writes variables: in the caller's cells, in constant tables, or on the stack."""

from collections.abc import Sequence

from llvmlite import ir

from engine.rules import semantics, tree
from engine.rules.layout import Layout, Storage
from engine.rules.llvm.boards import Board
from engine.rules.llvm.reals import Reals
from engine.rules.llvm.writer import BIT, BYTE, DOUBLE, INT, LONG, POINTER, Value, Writer
from engine.rules.tree import Kind, Role

CELL_TYPES = {Storage.INT32: INT, Storage.DOUBLE: DOUBLE}
LARGEST_EMBEDDED_TABLE = 512  # Cells. LLVM can fold such a table into the code; a larger one is read where it lies.


class Tables:
    """The constant arrays of one module."""

    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self.addresses: dict[tree.Variable, Value] = {}
        self.spans: dict[tree.Variable, tuple[int, int]] = {}

    def address(self, constant: tree.Variable) -> Value:
        if constant not in self.addresses:
            values = constant.values
            assert values is not None and values.flags.c_contiguous
            if constant.kind is Kind.INTEGER and values.size:
                self.spans[constant] = int(values.min()), int(values.max())
            if values.size > LARGEST_EMBEDDED_TABLE:
                self.addresses[constant] = LONG(values.ctypes.data).inttoptr(POINTER)
            else:
                kind = ir.ArrayType(LONG if constant.kind is Kind.INTEGER else DOUBLE, values.size)
                table = ir.GlobalVariable(self.module, kind, f"table.{len(self.addresses)}")
                table.linkage, table.global_constant, table.type = "private", True, POINTER
                table.initializer = kind(values.ravel().tolist())
                self.addresses[constant] = table
        return self.addresses[constant]


class Memory:
    """One function's variables. Those in `bound` are set once, so they need no place at all."""

    def __init__(self, writer: Writer, layout: Layout, tables: Tables, reals: Reals) -> None:
        self.writer, self.layout, self.tables, self.reals = writer, layout, tables, reals
        self.bound: dict[tree.Variable, Value] = {}
        self._locals: dict[tree.Variable, tuple[Value, Value]] = {}

    def type_of(self, kind: Kind) -> ir.Type:
        return LONG if kind is Kind.INTEGER else self.reals.type

    def read(self, variable: tree.Variable, indexes: Sequence[Value], at: tree.Position) -> Value:
        writer = self.writer
        if variable in self.bound:
            return self.bound[variable]
        if variable.role is Role.LOCAL:
            slot, is_set = self._local(variable)
            writer.require(writer.get(is_set, BIT), at, f"{variable.name} is read before it is set.")
            return writer.get(slot, self.type_of(variable.kind))

        base, cell_type = self.array(variable)
        index = self._flatten(variable, indexes, at)
        found = writer.get(writer.element(base, cell_type, index), cell_type)
        if variable.kind is Kind.REAL:
            if variable.role is Role.CONSTANT:
                return self.reals.lift(writer, found)
            return self.reals.read(writer, variable, index, found)
        if cell_type == DOUBLE:
            return writer.fptosi(found, LONG)
        if variable in self.tables.spans:
            return writer.spanning(found, *self.tables.spans[variable])
        return writer.widen(found) if cell_type == INT else found

    def write(self, variable: tree.Variable, indexes: Sequence[Value], value: Value, at: tree.Position) -> None:
        writer = self.writer
        if variable.role is Role.BOUND:
            self.bound[variable] = value
        elif variable.role is Role.LOCAL:
            slot, is_set = self._local(variable)
            writer.store(value, slot)
            writer.store(BIT(1), is_set)
        else:
            base, cell_type = self.array(variable)
            index = self._flatten(variable, indexes, at)
            detail = f"A cell of {variable.name} holds 32 bits, and cannot be set to {{}}."
            writer.require_between(value, semantics.SMALLEST_CELL, semantics.LARGEST_CELL, at, detail)
            writer.store(writer.trunc(value, cell_type), writer.element(base, cell_type, index))

    def board(self, variable: tree.Variable, indexes: Sequence[Value], at: tree.Position) -> Board:
        """Return the last two dimensions around a cell."""
        writer = self.writer
        base, cell_type = self.array(variable)
        rows, columns = variable.shape[-2:]
        *_, row, column = indexes
        corner = writer.sub(self._flatten(variable, indexes, at), writer.add(writer.mul(row, LONG(columns)), column))
        bits = LONG if cell_type == DOUBLE else cell_type  # Equal integers are equal doubles.
        return Board(writer, writer.element(base, bits, corner), bits, rows, columns, row, column)

    def array(self, variable: tree.Variable) -> tuple[Value, ir.Type]:
        if variable.role is Role.CONSTANT:
            return self.tables.address(variable), LONG if variable.kind is Kind.INTEGER else DOUBLE
        cells = self.layout.cells[variable]
        return self.writer.element(self.writer.cells, BYTE, cells.offset), CELL_TYPES[cells.storage]

    def _flatten(self, variable: tree.Variable, indexes: Sequence[Value], at: tree.Position) -> Value:
        writer = self.writer
        flat = None
        for index, length in zip(indexes, variable.shape, strict=True):
            writer.require_between(index, 0, length - 1, at, semantics.outside_array(variable.name, length, "{}"))
            flat = index if flat is None else writer.add(writer.mul(flat, LONG(length)), index)
        return LONG(0) if flat is None else flat

    def _local(self, variable: tree.Variable) -> tuple[Value, Value]:
        if variable not in self._locals:
            self._locals[variable] = self.writer.slot(self.type_of(variable.kind)), self.writer.flag()
        return self._locals[variable]

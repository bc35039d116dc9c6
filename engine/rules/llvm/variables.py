"""Reads and writes variables: in the caller's cells, in constant tables, or on the stack."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numpy.typing import NDArray

from engine.rules import semantics, tree
from engine.rules.layout import MemoryLayout, Storage, WriteLog
from engine.rules.llvm.boards import BoardEmitter
from engine.rules.llvm.builder import BIT, BYTE, DOUBLE, INT, LONG, POINTER, FunctionBuilder, Value
from engine.rules.llvm.reals import Reals
from engine.rules.tree import Kind, Role

CELL_TYPES = {Storage.INT32: INT, Storage.DOUBLE: DOUBLE}
LARGEST_EMBEDDED_TABLE = 512  # Cells. LLVM can fold such a table into the code; a larger one is read where it lies.


class ConstantPool:
    """The constant arrays of one module."""

    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self.ranges: dict[tree.Variable, tuple[int, int]] = {}
        self.external: dict[str, NDArray[Any]] = {}  # Those read through a pointer, which the loader sets.
        self._globals: dict[tree.Variable, Value] = {}

    def address(self, builder: FunctionBuilder, constant: tree.Variable) -> Value:
        if constant not in self._globals:
            self._globals[constant] = self._declare(constant)
        if (table := self._globals[constant]).name not in self.external:
            return table
        address = builder.get(table, POINTER)
        address.set_metadata("invariant.load", self.module.add_metadata([]))
        return address

    def _declare(self, constant: tree.Variable) -> Value:
        values, name = constant.values, f"table.{len(self._globals)}"
        assert values is not None and values.flags.c_contiguous
        if constant.kind is Kind.INTEGER and values.size:
            self.ranges[constant] = int(values.min()), int(values.max())
        if values.size > LARGEST_EMBEDDED_TABLE:
            table = ir.GlobalVariable(self.module, POINTER, name)
            table.initializer, self.external[name] = POINTER(None), values
        else:
            kind = ir.ArrayType(LONG if constant.kind is Kind.INTEGER else DOUBLE, values.size)
            table = ir.GlobalVariable(self.module, kind, name)
            table.linkage, table.global_constant, table.initializer = "private", True, kind(values.ravel().tolist())
        table.type = POINTER
        return table


class VariableEmitter:
    """One function's variables. Those in `bound` are set once, so they need no place at all."""

    def __init__(self, builder: FunctionBuilder, layout: MemoryLayout, tables: ConstantPool, reals: Reals) -> None:
        self.builder, self.layout, self.tables, self.reals = builder, layout, tables, reals
        self.bound: dict[tree.Variable, Value] = {}
        self.log: WriteLog | None = None
        self.shared: dict[tree.Variable, Value] = {}  # Pointers to what lies on a caller's stack.
        self._locals: dict[tree.Variable, tuple[Value, Value]] = {}

    def type_of(self, kind: Kind) -> ir.Type:
        return LONG if kind is Kind.INTEGER else self.reals.type

    def read(self, variable: tree.Variable, indexes: Sequence[Value], at: tree.Location) -> Value:
        builder = self.builder
        if variable in self.bound:
            return self.bound[variable]
        if variable.role in (Role.LOCAL, Role.RESULT):
            return builder.get(self._local_cell(variable, indexes, at), self.type_of(variable.kind))

        base, cell_type = self.array(variable)
        index = self._flatten(variable, indexes, at)
        found = builder.get(builder.element(base, cell_type, index), cell_type)
        if variable.kind is Kind.REAL:
            if variable.role is Role.CONSTANT:
                return self.reals.lift(builder, found)
            return self.reals.read(builder, variable, index, found)
        if cell_type == DOUBLE:
            return builder.fptosi(found, LONG)
        if variable in self.tables.ranges:
            return builder.with_range(found, *self.tables.ranges[variable])
        return builder.widen(found) if cell_type == INT else found

    def write(self, variable: tree.Variable, indexes: Sequence[Value], value: Value, at: tree.Location) -> None:
        builder = self.builder
        if variable.role is Role.BOUND:
            self.bound[variable] = value
        elif variable.role in (Role.LOCAL, Role.RESULT):
            if variable.role is Role.LOCAL and not variable.shape:
                builder.store(BIT(1), self._local(variable)[1])
            builder.store(value, self._local_cell(variable, indexes, at))
        else:
            base, cell_type = self.array(variable)
            index = self._flatten(variable, indexes, at)
            detail = f"A cell of {variable.name} holds 32 bits, and cannot be set to {{}}."
            builder.require_between(value, semantics.SMALLEST_CELL, semantics.LARGEST_CELL, at, detail)
            cell = builder.element(base, cell_type, index)
            if self.log and variable.role is Role.STATE:
                self._log_write(self.log, variable, index, builder.get(cell, cell_type))
            builder.store(builder.trunc(value, cell_type), cell)

    def _log_write(self, log: WriteLog, variable: tree.Variable, index: Value, old: Value) -> None:
        """The entry is always written, and kept only if the cell is new to the log. That needs no branch."""
        builder = self.builder
        number = builder.add(index, LONG((self.layout.cells[variable].offset - log.first_cell) // 4))
        end, flag = (builder.element(builder.cells, BYTE, at) for at in (log.end, builder.add(number, LONG(log.flags))))
        entry = builder.get(end, POINTER)
        builder.store(builder.trunc(number, INT), entry)
        builder.store(old, builder.element(entry, INT, 1))
        is_new = builder.xor(builder.zext(builder.get(flag, BYTE), LONG), LONG(1))
        builder.store(builder.element(entry, LONG, is_new), end)
        builder.store(BYTE(1), flag)

    def unset(self, variable: tree.Variable) -> None:
        if variable.role is Role.LOCAL:
            self.builder.store(BIT(0), self._local(variable)[1])

    def allocate(self, variable: tree.Variable) -> None:
        builder, (cells, is_set) = self.builder, self._local(variable)
        kind = self.type_of(variable.kind)
        zero = LONG(0) if variable.kind is Kind.INTEGER else self.reals.lift(builder, DOUBLE(0))
        with builder.counting(variable.size) as (index, _):
            builder.store(zero, builder.element(cells, kind, index))
        builder.store(BIT(1), is_set)

    def address(self, variable: tree.Variable, at: tree.Location) -> Value:
        """Return where a local or a result lies. A local must have been set."""
        if variable in self.shared:
            return self.shared[variable]
        slot, is_set = self._local(variable)
        if variable.role is Role.LOCAL:
            self.builder.require(self.builder.get(is_set, BIT), at, f"{variable.name} is read before it is set.")
        return slot

    def _local_cell(self, variable: tree.Variable, indexes: Sequence[Value], at: tree.Location) -> Value:
        base = self.address(variable, at)
        if not indexes:
            return base
        return self.builder.element(base, self.type_of(variable.kind), self._flatten(variable, indexes, at))

    def board(self, variable: tree.Variable, indexes: Sequence[Value], at: tree.Location) -> BoardEmitter:
        """Return the last two dimensions around a cell."""
        builder = self.builder
        base, cell_type = (self.address(variable, at), LONG) if variable.role is Role.LOCAL else self.array(variable)
        rows, columns = variable.shape[-2:]
        *_, row, column = indexes
        corner = builder.sub(self._flatten(variable, indexes, at), builder.add(builder.mul(row, LONG(columns)), column))
        bits = LONG if cell_type == DOUBLE else cell_type  # Equal integers are equal doubles.
        return BoardEmitter(builder, builder.element(base, bits, corner), bits, rows, columns, row, column)

    def array(self, variable: tree.Variable) -> tuple[Value, ir.Type]:
        if variable.role is Role.CONSTANT:
            return self.tables.address(self.builder, variable), LONG if variable.kind is Kind.INTEGER else DOUBLE
        cells = self.layout.cells[variable]
        return self.builder.element(self.builder.cells, BYTE, cells.offset), CELL_TYPES[cells.storage]

    def _flatten(self, variable: tree.Variable, indexes: Sequence[Value], at: tree.Location) -> Value:
        builder = self.builder
        flat = None
        for index, length in zip(indexes, variable.shape, strict=True):
            builder.require_between(index, 0, length - 1, at, semantics.outside_array(variable.name, length, "{}"))
            flat = index if flat is None else builder.add(builder.mul(flat, LONG(length)), index)
        return LONG(0) if flat is None else flat

    def _local(self, variable: tree.Variable) -> tuple[Value, Value]:
        if variable not in self._locals:
            kind = self.type_of(variable.kind)
            slot = self.builder.slot(ir.ArrayType(kind, variable.size) if variable.shape else kind)
            self._locals[variable] = slot, self.builder.flag()
        return self._locals[variable]

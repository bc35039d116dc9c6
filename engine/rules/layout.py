"""Where compiled code finds the variables that live in memory."""

from dataclasses import dataclass
from enum import Enum

from engine.rules.tree import Variable


class Storage(Enum):
    INT32 = "int32"
    DOUBLE = "float64"  # May also hold a read-only integer.

    @property
    def size(self) -> int:
        return 4 if self is Storage.INT32 else 8


@dataclass(frozen=True)
class Cells:
    """A variable's cells, row after row, `offset` bytes from the pointer that compiled code is given."""

    offset: int
    storage: Storage


@dataclass(frozen=True)
class WriteLog:
    """Where compiled code logs its writes to the state, as offsets from the same pointer.

    At `end` is the address of the next entry: a cell's number, from the one at `first_cell`, and its old value. The
    bytes at `flags` mark the cells that are logged already. The caller clears them.
    """

    end: int
    first_cell: int
    flags: int


class MemoryLayout:
    def __init__(self, start: int = 0) -> None:
        self.cells: dict[Variable, Cells] = {}
        self.size = start  # In bytes.

    def add(self, variable: Variable, storage: Storage) -> None:
        """Put a variable after the last one."""
        offset = self.size + -self.size % storage.size
        self.cells[variable] = Cells(offset, storage)
        self.size = offset + variable.size * storage.size

    @property
    def padded_size(self) -> int:
        """What vectorised code may read: it wraps a stray index at a power of two, and drops the value."""
        ends = (cells.offset + wrapped_size(variable) * cells.storage.size for variable, cells in self.cells.items())
        return max(self.size, *ends, 0)


def wrapped_size(variable: Variable) -> int:
    return 1 << (variable.size - 1).bit_length()

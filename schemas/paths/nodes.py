"""Reads node ids, and numbers them."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.columns import integers
from engine.errors import Invalid, quote, suggest, within
from engine.paths.domains.graph import Names, NodeId
from engine.paths.domains.numbering import Numbering
from schemas import values

Ids = NDArray[np.int64] | list[NodeId]

NODE = {"type": ["string", "integer"]}
INTEGER_KEY = re.compile(r"0|-?[1-9][0-9]{0,18}")


def read_id(value: Any) -> NodeId:
    if isinstance(value, str):
        return value
    if type(value) is int or (type(value) is float and value.is_integer()):
        return values.integer(value)
    raise Invalid(f"A node is a string or an integer, not {quote(value)}.")


def read_ids(column: Any, length: int | None = None) -> Ids:
    """Read a list of ids, as an array if all are integers."""
    if (array := integers(values.sequence(column, length))) is not None:
        return array
    kinds = set(map(type, column))
    if kinds == {str}:
        return list(column)
    ids = values.each(column, read_id)
    return ids if str in kinds else np.array(ids, np.int64)


def number_nodes(*columns: Ids) -> tuple[Names, list[NDArray[np.int32]]]:
    """Give every id a number from 0, and return the columns as numbers."""
    arrays = [column for column in columns if isinstance(column, np.ndarray)]
    if len(arrays) < len(columns):
        lists = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns]
        numbering = Numbering()
        numbers = [numbering.number(ids) for ids in lists]
        return Names(numbering), numbers

    every = np.concatenate(arrays)
    numbered: NDArray[Any]
    if len(every) and every.min() >= 0 and every.max() < 4 * len(every):  # No sorting for the usual small ids.
        used = np.zeros(every.max() + 1, bool)
        used[every] = True
        ids, numbered = np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[every]
    else:
        ids, numbered = np.unique(every, return_inverse=True)
    ends = np.cumsum([len(array) for array in arrays])
    return Names(ids), np.split(numbered.astype(np.int32, copy=False), ends[:-1])


def find_node(names: Names, name: NodeId) -> int:
    node = names.find(name)
    if node is not None:
        return node
    twin = str(name) if isinstance(name, int) else integer_key(name)
    if twin is not None and names.find(twin) is not None:
        raise Invalid(f"There is no node {quote(name)}, but there is {quote(twin)}: strings and integers differ.")
    raise Invalid(f"There is no node {quote(name)}. {suggest(name, names.all())}")


def find_key(names: Names, key: str) -> int:
    """Find the node that an object's key stands for: the string if there is one, or else the integer."""
    number = integer_key(key) if names.find(key) is None else None
    return find_node(names, key if number is None else number)


def integer_key(key: str) -> int | None:
    return int(key) if INTEGER_KEY.fullmatch(key) and abs(int(key)) <= values.LARGEST_INTEGER else None


class NodeList:
    """A graph's `nodes`: ids, objects or columns."""

    def __init__(self, sent: Any) -> None:
        self.sent = sent
        self.ids: Ids
        if isinstance(sent, dict):
            if "id" not in sent:
                raise Invalid('Nodes in columns need an "id" column.', "id")
            with within("id"):
                self.ids = read_ids(sent["id"])
        elif isinstance(sent, list):
            self.ids = read_ids(values.each(sent, _id_of) if dict in set(map(type, sent)) else sent)
        else:
            raise Invalid(f'Expected a list of nodes, or columns such as {{"id": […]}}, not {quote(sent)}.')

    def check_distinct(self, numbers: NDArray[np.int32], names: Names) -> None:
        if len(numbers) and np.bincount(numbers).max() > 1:
            repeats = np.ones(len(numbers), bool)
            repeats[np.unique(numbers, return_index=True)[1]] = False
            at = int(repeats.argmax())
            raise Invalid(f"Node {quote(names.name(numbers[at]))} is listed twice.", *self.place(at, "id"))

    def coordinate(self, axis: str, limit: float) -> NDArray[np.float64]:
        column: Sequence[Any]
        if isinstance(self.sent, dict):
            with within(axis):
                column = values.sequence(self.sent.get(axis), len(self.ids))
        else:
            column = [node.get(axis) if isinstance(node, dict) else None for node in self.sent]
        try:
            numbers = values.numbers(column)
            if (np.abs(numbers) <= limit).all():
                return numbers
        except Invalid:
            pass  # Found again below, with its place.
        for at, value in enumerate(column):
            with within(*self.place(at, axis)):
                if value is None:
                    raise Invalid(f"This heuristic needs the {axis} of every node.")
                values.number(value, -limit, limit)
        raise AssertionError

    def place(self, at: int, field: str) -> tuple[str | int, ...]:
        if isinstance(self.sent, dict):
            return field, at
        return (at, field) if isinstance(self.sent[at], dict) else (at,)


def _id_of(node: Any) -> NodeId:
    if not isinstance(node, dict):
        return read_id(node)
    if "id" not in node:
        raise Invalid('A node that is an object needs an "id".', "id")
    with within("id"):
        return read_id(node["id"])

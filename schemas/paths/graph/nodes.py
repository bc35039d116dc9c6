"""Reads node ids, and numbers them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.columns import integers
from engine.errors import Invalid, quote, suggest, within
from engine.paths.domains.graph.names import NodeId, NodeNames, as_sent, integer_key, quote_id
from engine.paths.domains.graph.numbering import Numbering
from engine.paths.problem import EXACT_BELOW
from schemas import values
from schemas.paths.graph.numbers import read_number

Ids = NDArray[np.int64] | list[NodeId]

NODE = {"anyOf": [{"type": "string"}, {"type": "integer"}, {"type": "array", "items": {}}]}
MOST_PARTS_OF_AN_ID, DEEPEST_ID = 256, 8


def read_id(value: Any) -> NodeId:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return _read_parts(value, 1)
    if type(value) is int or (type(value) is float and value.is_integer()):
        return _read_integer(value)
    raise Invalid(f"A node is a string or an integer, or a list of strings and numbers, not {quote(value)}.")


def _read_integer(value: float) -> int:
    if not abs(value) <= (values.LARGEST_INTEGER if isinstance(value, int) else EXACT_BELOW - 1):
        raise Invalid(f"The id {quote(value)} is too large to be kept exactly as a number. Send such ids as strings.")
    return int(value)


def _read_parts(parts: Sequence[Any], depth: int) -> tuple[Any, ...]:
    if len(parts) > MOST_PARTS_OF_AN_ID or depth > DEEPEST_ID:
        raise Invalid(f"An id that is a list may have {MOST_PARTS_OF_AN_ID} items, and be nested {DEEPEST_ID} deep.")

    def read_part(part: Any) -> Any:
        if isinstance(part, list | tuple):
            return _read_parts(part, depth + 1)
        if type(part) is float and abs(part) < EXACT_BELOW:  # A coordinate, say.
            return part
        if type(part) in (int, float):
            return _read_integer(part)
        if isinstance(part, str):
            return part
        raise Invalid(f"An id that is a list holds strings, numbers and lists, not {quote(part)}.")

    return tuple(values.each(list(parts), read_part))


def read_ids(column: Any, length: int | None = None) -> Ids:
    """Read a list of ids, as an array if all are integers."""
    if (array := integers(values.sequence(column, length))) is not None:
        return array
    kinds = set(map(type, column))
    if kinds == {str}:
        return list(column)
    ids = values.each(column, read_id)
    return np.array(ids, np.int64) if kinds <= {int, float} else ids


def as_list(ids: Ids) -> list[NodeId]:
    return ids if isinstance(ids, list) else ids.tolist()


def number_nodes(*columns: Ids) -> tuple[NodeNames, list[NDArray[np.int32]]]:
    """Give every id a number from 0, and return the columns as numbers."""
    arrays = [column for column in columns if isinstance(column, np.ndarray)]
    if len(arrays) < len(columns):
        numbering = Numbering()
        numbers = [numbering.number(as_list(ids)) for ids in columns]
        return NodeNames(numbering), numbers

    every = np.concatenate(arrays)
    numbered: NDArray[Any]
    if len(every) and every.min() >= 0 and every.max() < 4 * len(every):  # No sorting for the usual small ids.
        used = np.zeros(every.max() + 1, bool)
        used[every] = True
        ids, numbered = np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[every]
    else:
        ids, numbered = np.unique(every, return_inverse=True)
    ends = np.cumsum([len(array) for array in arrays])
    return NodeNames(ids), np.split(numbered.astype(np.int32, copy=False), ends[:-1])


def find_node(names: NodeNames, name: NodeId, integer_keys: NDArray[np.bool_] | None = None) -> int:
    """An integer also finds its text, if that is one of the `integer_keys`."""
    node = names.find(name)
    if node is not None:
        return node
    twin = str(name) if isinstance(name, int) else integer_key(name) if isinstance(name, str) else None
    if twin is None or (node := names.find(twin)) is None:
        raise Invalid(f"There is no node {quote_id(name)}. {suggest(as_sent(name), names.all())}")
    if integer_keys is None or not integer_keys[node]:
        raise Invalid(f"There is no node {quote(name)}, but there is {quote(twin)}: strings and integers differ.")
    return node


def find_key(names: NodeNames, key: str) -> int:
    """Find the node that an object's key stands for: the string if there is one, or else the integer."""
    number = integer_key(key) if names.find(key) is None else None
    return find_node(names, key if number is None else number)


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

    def check_distinct(self, numbers: NDArray[np.int32], names: NodeNames) -> None:
        if len(numbers) and np.bincount(numbers).max() > 1:
            repeats = np.ones(len(numbers), bool)
            repeats[np.unique(numbers, return_index=True)[1]] = False
            at = int(repeats.argmax())
            raise Invalid(f"Node {quote_id(names.name(numbers[at]))} is listed twice.", *self.place(at, "id"))

    def coordinate(self, axis: str, limit: float, user: str) -> NDArray[np.float64]:
        """`user` is what needs it, for the start of a message."""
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
            pass  # Text is read below, where a mistake gets its place.
        numbers = np.empty(len(column))
        for at, value in enumerate(column):
            try:
                if value is None:
                    raise Invalid(f"{user} needs the {axis} of every node.")
                numbers[at] = read_number(value, -limit, limit)
            except Invalid as error:
                error.move_below(*self.place(at, axis))
                raise
        return numbers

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

"""The delete relaxation of a task, in which a cell keeps every value that it has had, as facts and actions."""

from collections import defaultdict
from collections.abc import Sequence

from engine.paths.domains.described.derived.atoms import first_atoms
from engine.paths.domains.described.derived.task import Operator, PlanningTask, Requirement, only_value, values_in

SMALLEST_GROUP = 3


class RelaxedGraph:
    """The first facts are the atoms of `cells`. A fact that stands for a set of one cell's values has `members`.

    An action gives its effects once it has all its preconditions. Free actions join up the other facts: the goal, that
    an operator which copies has been applied, and groups of conditions that always come together, as in `a not in on`.
    """

    def __init__(self, task: PlanningTask) -> None:
        self.task = task
        self.cells = [cell for cell in range(len(task.domains)) if task.varies(cell)]
        *firsts, self.atom_count = first_atoms(task, self.cells)
        self.firsts = dict(zip(self.cells, firsts, strict=True))
        self.members: list[list[int]] = [[] for _ in range(self.atom_count)]
        self.preconditions: list[list[int]] = []
        self.effects: list[list[int]] = []
        self.costs: list[float] = []
        self._facts: dict[Requirement, int | None] = {}
        self.goal = self._new_fact()

        conditions = self._grouped([self._conditions(each) for each in (*task.operators, *task.goals)])
        for operator, facts in zip(task.operators, conditions, strict=False):
            self._add_operator(operator, facts)
        for facts in conditions[len(task.operators) :]:
            self._add_action(facts, [self.goal], 0)

    def _new_fact(self, members: Sequence[int] = ()) -> int:
        self.members.append(list(members))
        return len(self.members) - 1

    def _add_action(self, preconditions: list[int], effects: list[int], cost: float) -> None:
        self.preconditions.append(preconditions)
        self.effects.append(effects)
        self.costs.append(cost)

    def _add_operator(self, operator: Operator, preconditions: list[int]) -> None:
        effects = [self.firsts[cell] + value for cell, value in operator.effects.items() if cell in self.firsts]
        if operator.copies:
            effects.append(applied := self._new_fact())
            for cell, (source, mapping) in operator.copies.items():
                for old, new in mapping.items() if cell in self.firsts else ():
                    needs = [self.firsts[source] + old] if source in self.firsts else []
                    self._add_action([applied, *needs], [self.firsts[cell] + new], 0)
        self._add_action(preconditions, effects, operator.cost)

    def _conditions(self, operator: Operator) -> set[int]:
        """Where a cell may have several values, its conditions are kept apart, since other operators share those."""
        pinned = {cell: mask for cell, mask in operator.pre.items() if not mask & (mask - 1)}
        requirements = [*pinned.items(), *(each for each in operator.requirements if each[0] not in pinned)]
        for requirement in requirements:
            if requirement not in self._facts:
                self._facts[requirement] = self._fact(*requirement)
        return {fact for fact in map(self._facts.get, requirements) if fact is not None}

    def _fact(self, cell: int, mask: int) -> int | None:
        if not self.task.domains[cell] & ~mask:
            return None
        atoms = [self.firsts[cell] + value for value in values_in(mask & self.task.domains[cell])]
        return atoms[0] if only_value(mask & self.task.domains[cell]) is not None else self._new_fact(atoms)

    def _grouped(self, conditions: list[set[int]]) -> list[list[int]]:
        users: dict[int, list[int]] = defaultdict(list)
        for index, facts in enumerate(conditions):
            for fact in facts:
                users[fact].append(index)
        groups: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for fact in sorted(users):
            groups[tuple(users[fact])].append(fact)
        grouped: list[list[int]] = [[] for _ in conditions]
        for indexes, together in groups.items():
            if len(together) >= SMALLEST_GROUP and len(indexes) > 1:
                self._add_action(together, together := [self._new_fact()], 0)
            for index in indexes:
                grouped[index] += together
        return grouped

    def inverted(self, lists: Sequence[Sequence[int]]) -> list[list[int]]:
        """Return for each fact the indexes of the lists that it is in."""
        places: list[list[int]] = [[] for _ in self.members]
        for index, facts in enumerate(lists):
            for fact in facts:
                places[fact].append(index)
        return places

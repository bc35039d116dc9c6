"""Finds cliques of pairwise disjunctions, which CP-SAT propagates far better as one no-overlap constraint."""

from collections.abc import Iterable, Iterator

from engine.constraints.model.operations import Op
from engine.constraints.model.terms import Term

Task = tuple[int, int]  # The variable that is its start, and its length.


def no_overlap_sets(conditions: Iterable[Term]) -> Iterator[list[Task]]:
    """Yield sets of three tasks or more, every two of which must meet `a + length <= b or b + length <= a`."""
    disjoint: dict[Task, dict[Task, None]] = {}
    for term in conditions:
        if term.op is Op.ANY and len(term.operands) == 2:
            first, second = map(_precedence, term.operands)
            if first and second and (first[0][0], first[1]) == (second[1], second[0][0]):
                disjoint.setdefault(first[0], {})[second[0]] = None
                disjoint.setdefault(second[0], {})[first[0]] = None

    covered: dict[Task, set[Task]] = {task: set() for task in disjoint}
    for task, others in disjoint.items():
        while partner := next((other for other in others if other not in covered[task]), None):
            machine = [task, partner]
            for other in others:
                if all(other in disjoint[member] for member in machine):
                    machine.append(other)
            for member in machine:
                covered[member].update(machine)
            if len(machine) > 2:
                yield machine


def _precedence(term: Term) -> tuple[Task, int] | None:
    """Read "this task ends before that variable starts"."""
    if term.op not in (Op.LESS, Op.AT_MOST):
        return None
    before, after = map(Term.as_view, term.operands)
    if before is None or after is None or before[0] == after[0]:
        return None
    length = before[1] - after[1] + (term.op is Op.LESS)
    return ((before[0], length), after[0]) if length > 0 else None

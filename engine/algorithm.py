"""The shape of a registry entry. Validation, `auto`, the API's listing and the reference pages all read these."""

import functools
import importlib.util
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Param:
    """One setting of an algorithm, or one option of a game. A default of None leaves the choice to the algorithm.

    `check(problem, value)` raises `Invalid` if the value does not suit the problem. It alone checks an `object`, a list
    of `names`, and `any`. A `model` is sent as an id and reaches the algorithm loaded.
    """

    name: str
    kind: Literal["boolean", "integer", "number", "string", "object", "names", "any", "model"]
    summary: str
    default: Any = None
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    required: bool = False
    check: Callable[[Any, Any], object] | None = None


@dataclass(frozen=True)
class Need:
    """Something that an algorithm asks of a problem, or of the machine.

    `summary` ends the sentence "It needs …", and a refusal adds `when_unmet`, which may depend on the problem.
    """

    summary: str
    met_by: Callable[[Any], bool]
    when_unmet: str | Callable[[Any], str] = ""

    def refusal(self, problem: Any) -> str:
        return f"needs {self.summary}{self.when_unmet(problem) if callable(self.when_unmet) else self.when_unmet}"


def package_need(package: str, title: str) -> Need:
    """The need for a Python package that deepen can be installed without. Testing it does not import the package."""

    @functools.cache
    def installed() -> bool:
        spec = importlib.util.find_spec(package)
        return spec is not None and spec.origin is not None  # A folder left behind by an uninstall has no origin.

    return Need(title, lambda problem: installed(), f", which is not installed here (pip install {package})")


OR_TOOLS = package_need("ortools", "OR-Tools")


@dataclass(frozen=True)
class Preference:
    """A case in which `auto` picks an algorithm. Of the cases that hold, the one of the highest `rank` wins.

    `summary` ends the sentence "`auto` picks it for …". `when(problem, params, limits)` is asked only about the
    `problems` named, or about all that the algorithm searches if none are. It is asked before the algorithm's needs,
    and its `params` are as sent, not yet checked, except that a `model` which exists is loaded.
    """

    rank: int
    summary: str
    when: Callable[[Any, Mapping[str, Any], Any], object] = lambda problem, params, limits: True
    problems: tuple[str, ...] = ()

    def holds(self, problem: Any, params: Mapping[str, Any], limits: Any) -> bool:
        return (not self.problems or problem.kind in self.problems) and bool(self.when(problem, params, limits))


@dataclass(frozen=True)
class Algorithm:
    """`search` and `prepare` name functions as "module:function", so that listing an algorithm does not import it.

    `search(problem, budget, rng, **params)` returns a `Result`; it is given every parameter, defaults filled in.
    `prepare(problem, **params)` builds what depends only on the problem, before the clock starts.
    `check(problem, params, limits)` raises `Invalid`, placed from the request's root, for what no one `Param` can see.
    `auto_params(problem, params, limits)` gives the settings that `auto` adds to those sent, when it picks this one.
    An algorithm that `learns` also gets `model_store=`, where it keeps its models.
    """

    name: str
    problems: tuple[str, ...]  # Problem types, or an interface for every type that has it.
    summary: str
    guarantee: str
    citation: str
    search: str
    params: tuple[Param, ...] = ()
    needs: tuple[Need, ...] = ()
    prepare: str | None = None
    check: Callable[[Any, Mapping[str, Any], Any], object] | None = None
    learns: bool = False
    preferred: tuple[Preference, ...] = ()
    auto_params: Callable[[Any, Mapping[str, Any], Any], Mapping[str, Any]] = lambda problem, params, limits: {}

    def searches(self, kind: str, interface: str | None) -> bool:
        return kind in self.problems or interface in self.problems

    def unmet_need(self, problem: Any) -> Need | None:
        return next((need for need in self.needs if not need.met_by(problem)), None)

    def fits(self, problem: Any) -> bool:
        return self.searches(problem.kind, problem.interface) and self.unmet_need(problem) is None


@functools.cache
def resolve(function: str) -> Callable[..., Any]:
    """Import a function named as "module:function"."""
    found: Callable[..., Any] = pkgutil.resolve_name(function)
    return found

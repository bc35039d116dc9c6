"""The problem types of the optimisation family."""

from schemas.optimisation.classics import AssignmentSchema, FacilitySchema, KnapsackSchema, QuadraticAssignmentSchema
from schemas.optimisation.fleets.schema import FleetSchema
from schemas.optimisation.objective import ObjectiveSchema
from schemas.optimisation.regression import RegressionSchema
from schemas.optimisation.tsp import TourSchema
from schemas.problem_schema import ProblemSchema

SCHEMAS: tuple[ProblemSchema, ...] = (
    TourSchema(),
    FleetSchema(),
    KnapsackSchema(),
    AssignmentSchema(),
    QuadraticAssignmentSchema(),
    FacilitySchema(),
    ObjectiveSchema(),
    RegressionSchema(),
)

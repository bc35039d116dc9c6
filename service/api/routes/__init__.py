"""The routes, one blueprint for each kind of thing. Those listed here appear in the OpenAPI document."""

from service.api.routes import agents, batches, catalogue, health, jobs, models, positions, problems

BLUEPRINTS = tuple(
    module.blueprint for module in (jobs, batches, problems, positions, agents, models, catalogue, health)
)

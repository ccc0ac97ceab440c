"""The engine that asks a language model. Each file holds the prompt and the schema for one kind of judgement."""

from agent.engines import Engine


class ModelEngine(Engine):
    """Asks `context.model`."""

    # Mail

    # Chat

    # Restaurants

"""The engine that needs no language model. Every pattern and word list about English is in this folder."""

from agent.engines import Engine


class BuiltinEngine(Engine):
    """A small classifier sorts mail. Where it has not understood, it asks the owner."""

    # Mail

    # Chat

    # Restaurants

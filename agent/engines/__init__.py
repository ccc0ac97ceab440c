"""The Engine interface. An engine understands language, and the rest of Steward checks what it proposes and acts."""

from abc import ABC


class Engine(ABC):  # noqa: B024
    """Every judgement that needs an understanding of language. An engine keeps no state of its own."""

    # Mail

    # Chat

    # Restaurants

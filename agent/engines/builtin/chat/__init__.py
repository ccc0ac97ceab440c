"""Chat without a language model: sentence shapes for facts, and wordings and examples for requests."""

"""Chat without a language model. A classifier chooses what to look up or which control to show."""

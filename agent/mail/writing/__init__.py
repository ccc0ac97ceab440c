"""A draft, the checks on it, and the loop that mends it."""

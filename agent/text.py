"""Cleaning text before it is stored."""


def storable(text: str) -> str:
    """The text without NUL characters or unpaired surrogates, which neither a database nor the embedder accepts."""
    return text.replace("\0", "").encode(errors="replace").decode()

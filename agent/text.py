"""Cleaning text before it is stored."""


def storable(text: str) -> str:
    """The text without NUL characters or unpaired surrogates, which neither a database nor the embedder accepts."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode(errors="replace").decode()

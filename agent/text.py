"""Small helpers for text that every part of Steward uses."""


def storable(text: str) -> str:
    """The text without NUL characters or unpaired surrogates, which neither a database nor the embedder accepts."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode(errors="replace").decode()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

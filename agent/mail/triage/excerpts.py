"""Quoting a mail or a rule in a reason."""


def excerpt(text: str, limit: int = 140) -> str:
    """Text on one line in quotation marks."""
    line = " ".join(text.split())
    return f"“{line if len(line) <= limit else line[: limit - 1] + '…'}”"

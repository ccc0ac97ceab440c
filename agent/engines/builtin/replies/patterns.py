"""The one way that word patterns are compiled."""

import re


def verbose(pattern: str) -> re.Pattern[str]:
    """Any letter case. The pattern is verbose, so a space that counts is written with a backslash."""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)

"""Caches that hold pieces of mail. All visitors share them, so they are emptied whenever anyone deletes mail."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

_emptiers: list[Callable[[], None]] = []


def text_cache(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Like `lru_cache`, for a function that is given text from mail."""

    def cache(function: Callable[P, T]) -> Callable[P, T]:
        cached = lru_cache(size)(function)
        _emptiers.append(cached.cache_clear)
        return cast(Callable[P, T], cached)

    return cache


def empty_text_caches() -> None:
    for empty in _emptiers:
        empty()

"""The fields that the search controls and the form of dining preferences share."""

from typing import Literal

import streamlit as st

from agent.dining.cuisines import DIETS
from agent.dining.wishes import BUDGET_WORDS, Budget
from agent.memory.rules import listed

MAX_TOWN, MAX_TERMS_TEXT = 200, 400  # characters

Width = int | Literal["stretch"]


def terms_field(label: str, terms: list[str], key: str, width: Width = "stretch") -> list[str]:
    """A box for words with commas between them."""
    text = st.text_input(label, ", ".join(terms), MAX_TERMS_TEXT, f"{label}-{key}", width=width)
    return list(dict.fromkeys(listed(text)))


def diet_field(diet: list[str], key: str, width: Width = "stretch") -> list[str]:
    options = list(dict.fromkeys([*DIETS, *diet]))
    return st.multiselect("Diet", options, diet, key=f"diet-{key}", placeholder="Any", width=width)


def budget_field(budget: Budget | None, key: str, width: Width = "stretch") -> Budget | None:
    levels: dict[str, Budget | None] = {"Any": None}
    levels.update((word.capitalize(), level) for level, word in BUDGET_WORDS.items())
    index = list(levels.values()).index(budget)
    return levels[st.selectbox("Price level", list(levels), index, key=f"budget-{key}", width=width)]

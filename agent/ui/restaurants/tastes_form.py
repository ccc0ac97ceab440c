"""The form of dining preferences, and the fields that the search controls share with it."""

from typing import Literal

import streamlit as st

from agent.dining.cuisines import DIETS
from agent.dining.wishes import BUDGET_WORDS, Budget
from agent.memory.rules import Tastes, listed
from agent.ui.shell.session import errors_shown
from agent.views.chat import DiningView

MAX_TOWN, MAX_TERMS_TEXT = 200, 400  # characters

Width = int | Literal["stretch"]


def show_tastes_form(view: DiningView, tastes: Tastes, name: str = "tastes") -> None:
    key = f"{name}-{hash(tastes.model_dump_json())}"  # the fields start again when the tastes change
    with st.form(key):
        first, second, third = st.columns(3)
        with first:
            city = st.text_input("Home town", tastes.city or "", MAX_TOWN, f"city-{key}")
        with second:
            diet = diet_field(tastes.diet, key)
        with third:
            budget = budget_field(tastes.budget, key)
        first, second = st.columns(2)
        with first:
            liked = terms_field("Foods you like", tastes.like_food, key)
        with second:
            avoided = terms_field("Foods you avoid", tastes.avoid_food, key)
        st.caption("Put commas between foods. Every search starts from these.")
        if st.form_submit_button("Save", type="primary"):
            with errors_shown():
                new = Tastes(city=" ".join(city.split()), diet=diet, budget=budget, like_food=liked, avoid_food=avoided)
                st.toast("Saved." if view.save_tastes(new) else "Nothing has changed.")
                st.rerun()


@st.dialog("Dining preferences", width="medium")
def open_tastes_form(view: DiningView, tastes: Tastes) -> None:
    show_tastes_form(view, tastes, "tastes-dialog")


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

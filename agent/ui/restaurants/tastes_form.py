"""The form of dining preferences, which the Restaurants and Memory pages share."""

import streamlit as st

from agent.dining.tastes import save_tastes
from agent.memory.preferences import Preferences
from agent.memory.rules import Tastes
from agent.ui.restaurants.fields import MAX_TOWN, budget_field, diet_field, terms_field
from agent.ui.shell.session import errors_shown


def show_tastes_form(preferences: Preferences, tastes: Tastes, name: str = "tastes") -> None:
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
                st.toast("Saved." if save_tastes(preferences, new) else "Nothing has changed.")
                st.rerun()


@st.dialog("Dining preferences", width="medium")
def open_tastes_form(preferences: Preferences, tastes: Tastes) -> None:
    show_tastes_form(preferences, tastes, "tastes-dialog")

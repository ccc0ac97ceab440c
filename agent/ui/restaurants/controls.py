"""What was understood of a restaurant request, as controls that the owner can change."""

from concurrent.futures import wait

import streamlit as st

from agent.dining.prices import read_limit
from agent.dining.steps import DiningRequest
from agent.dining.tastes import with_tastes, without_tastes
from agent.dining.wishes import DAYS, Wish
from agent.errors import InputError
from agent.ui.restaurants.tastes_form import MAX_TOWN, budget_field, diet_field, open_tastes_form, terms_field
from agent.ui.shell.session import errors_shown
from agent.views.chat import DiningView

PATIENCE = 0.4  # seconds that a click waits for its answer, before the page shows progress instead
WIDTH, GAP = 132, 8  # two controls fit side by side on a phone


def show_controls(view: DiningView, wish: Wish, key: str) -> None:
    tastes, home = view.tastes, view.settings.city
    shown, _ = with_tastes(wish, tastes, home)
    key = f"{key}-{hash(tastes.model_dump_json())}"  # the controls start again when a taste changes
    with st.form(f"wish-{key}"):
        with st.container(horizontal=True, gap="xsmall"):
            town = st.text_input("Town", shown.place or wish.maybe_place, MAX_TOWN, f"town-{key}", width=WIDTH)
            foods = terms_field("Food", shown.foods, key, WIDTH)
            diet = diet_field(shown.diet, key, 2 * WIDTH + GAP)
            amount = f"{shown.currency}{shown.max_price}" if shown.max_price else ""
            limit = st.text_input("Price limit", amount, 20, f"limit-{key}", placeholder="Such as €20", width=WIDTH)
            budget = budget_field(shown.budget, key, WIDTH)
            days = ["Any", *DAYS]
            day = st.selectbox("Day", days, days.index(shown.day or "Any"), key=f"day-{key}", width=WIDTH)
            avoid = terms_field("Without", shown.avoid, key, WIDTH)
            extras = terms_field("Other words", shown.extras, key, WIDTH)
        with st.container(horizontal=True, gap="xsmall"):
            search = st.form_submit_button("Search", type="primary", icon=":material/search:")
            remember = st.form_submit_button("Remember…", help="Keep a diet, dislikes or a price level for next time.")
    town = " ".join(town.split())
    if remember:
        dislikes = list(dict.fromkeys(tastes.avoid_food + avoid))
        changes = {"city": tastes.city or home or town, "diet": diet, "avoid_food": dislikes, "budget": budget}
        open_tastes_form(view, tastes.model_copy(update=changes))
    if search:
        with errors_shown():
            if not town:
                raise InputError("Fill in the town.")
            currency, max_price = read_limit(limit)
            new = Wish(place=town, near=wish.near, foods=foods, diet=diet, avoid=avoid, extras=extras)
            new.day = next((name for name in DAYS if name == day), None)
            new.budget, new.currency, new.max_price = budget, currency, max_price
            intent = "refine" if (town, foods) == (shown.place, shown.foods) else "search"
            send(view, new.in_words, DiningRequest(intent=intent, wish=without_tastes(new, tastes, home)))
            st.rerun()


def send(view: DiningView, text: str, request: DiningRequest) -> None:
    """Take a turn with exactly this request. The conversation shows `text` for it."""
    with errors_shown():
        wait([view.start_turn("dining", text, request.model_dump())], PATIENCE)

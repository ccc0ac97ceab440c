"""A restaurant recommendation: the answer, ranked cards, a map, and what was checked."""

import re
from urllib.parse import quote

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from agent.dining.checks import PHONE
from agent.dining.places import Credit, Mention, Place, Recommendation, name_key
from agent.dining.reddit import quotes
from agent.dining.steps import DiningRequest
from agent.dining.wishes import Wish
from agent.memory.rules import Tastes
from agent.text import counted
from agent.ui.restaurants.controls import send, show_controls
from agent.ui.restaurants.keep_in_view import keep_in_view
from agent.ui.restaurants.place_map import show_map
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.text import plain
from agent.views.chat import DiningView

IN_A_ROW = 3
MAX_DESCRIPTION, MAX_QUOTE, MAX_QUOTES = 230, 200, 2


def show_recommendation(view: DiningView, recommendation: Recommendation, key: str) -> None:
    latest = view.messages(1)
    is_latest = bool(latest) and latest[0].id == key and not view.is_answering
    with st.container(key="dining-answer" if is_latest else None, gap="xsmall"):
        _show_answer(recommendation)
    if is_latest:
        show_controls(view, recommendation.wish, key)
        _show_places(view, recommendation, key, True)
        keep_in_view(".st-key-dining-answer", key)
    elif recommendation.places:
        label, icon = counted(len(recommendation.places), "place"), ":material/restaurant:"
        earlier = st.expander(label, key=f"places-{key}", on_change="rerun", icon=icon, type="compact")
        if earlier.open:  # a long conversation would otherwise draw every card on every turn
            with earlier:
                _show_places(view, recommendation, key, False)


def _show_answer(recommendation: Recommendation) -> None:
    answer, *footnotes = recommendation.answer.split("\n\n")
    if recommendation.failures and not recommendation.places:
        st.warning(plain(answer), icon=":material/cloud_off:")
        return
    st.text(answer)
    for footnote in footnotes:
        if footnote in recommendation.failures:
            st.warning(plain(footnote), icon=":material/cloud_off:")
        else:
            st.caption(plain(footnote))


def _show_places(view: DiningView, recommendation: Recommendation, key: str, is_latest: bool) -> None:
    places, tastes = recommendation.places, view.tastes
    if not places:
        return

    def show_row(start: int) -> DeltaGenerator:
        shown = places[start : start + IN_A_ROW]
        columns = st.columns(max(len(shown), 2) + 1)
        for position, (column, place) in enumerate(zip(columns, shown, strict=False), start):
            with column.container(border=True, height="stretch", gap="xsmall"):
                _show_card(place)
                if is_latest:
                    _show_follow_ups(view, place, recommendation.wish, f"{key}-{position}")
                _show_verdicts(view, place, tastes, f"{key}-{position}")
        return columns[len(shown)]

    with show_row(0):
        show_map(places, recommendation.pick or 1, key)
    if len(places) > IN_A_ROW:
        with st.expander(counted(len(places) - IN_A_ROW, "more place"), icon=":material/add:", type="compact"):
            show_row(IN_A_ROW)
    with st.expander("What was searched and checked", icon=":material/fact_check:", type="compact"):
        lines = [f":material/search: {plain(search)}" for search in recommendation.searches]
        for check in recommendation.checks:
            mark = ":green[:material/check:]" if check.passed else ":orange[:material/warning:]"
            lines.append(f"{mark} {plain(check.objection or check.name)}")
        if recommendation.rewritten:
            lines.append(
                ":material/edit: The model's answer failed these checks, so this one was made from the sources."
            )
        st.markdown("  \n".join(lines))


def _show_card(place: Place) -> None:
    st.markdown(f"#### {place.number}\\. {plain(place.name)}")
    if place.why:
        st.markdown(f":small[**{' · '.join(map(plain, place.why))}**]")
    if place.description:
        st.text(_shortened(place.description, MAX_DESCRIPTION))
    for mention in place.mentions[:MAX_QUOTES]:
        st.markdown(_quote(mention))
    area = "" if place.area in place.address else place.area
    facts = {
        "location_on": plain(", ".join(filter(None, [place.address, area]))) or "No source gives an address",
        "directions_walk": plain(place.directions),
        "call": _phone(place.phone),
        "schedule": plain(place.hours) or "No source gives its hours",
        "payments": plain(place.price),
    }
    st.markdown("  \n".join(f":small[:gray[:material/{icon}:] {fact}]" for icon, fact in facts.items() if fact))
    st.space("stretch")
    st.markdown(" · ".join(f":small[{_credit(credit)}]" for credit in place.credits))


def _show_follow_ups(view: DiningView, place: Place, wish: Wish, key: str) -> None:
    name, card = f"{place.number}. {place.name[:200]}", place.number
    buttons = {
        "Cheaper": (f"Cheaper than {name}", DiningRequest(intent="cheaper", wish=wish, card=card)),
        "Hours": (f"Hours of {name}", DiningRequest(intent="about_card", wish=wish, card=card, fact="hours")),
        "Contact": (f"Contact for {name}", DiningRequest(intent="about_card", wish=wish, card=card, fact="contact")),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for label, (text, request) in buttons.items():
            st.button(label, key=f"{label}-{key}", on_click=send, args=(view, text, request))


def _show_verdicts(view: DiningView, place: Place, tastes: Tastes, key: str) -> None:
    def rate(liked: bool) -> None:
        with errors_shown():
            view.rate(place.name, liked)
            st.toast(f"Remembered: {plain(place.name)} {'is one you liked' if liked else 'is not for you'}.")

    verdicts = [(True, "Liked", "thumb_up", tastes.like_place), (False, "Not for me", "thumb_down", tastes.avoid_place)]
    with st.container(horizontal=True, gap="xsmall"):
        for liked, label, icon, names in verdicts:
            chosen = name_key(place.name) in map(name_key, names)
            kind = "primary" if chosen else "secondary"
            st.button(label, key=f"{icon}-{key}", icon=f":material/{icon}:", type=kind, on_click=rate, args=(liked,))


def _quote(mention: Mention) -> str:
    text = quotes.get(mention.url)
    said = f"“{plain(_shortened(text, MAX_QUOTE))}”" if text else "Comments are kept for an hour. Read this one:"
    return f"> :small[{said} {_link(counted(mention.votes, 'vote') + ' against' * mention.against, mention.url)}]"


def _credit(credit: Credit) -> str:
    if credit.is_sample:
        return ":orange-badge[Sample: fictional]"
    licence = f" ({_link(credit.licence, credit.licence_url)})" if credit.licence else ""
    return _link(credit.source, credit.url) + licence


def _phone(phone: str) -> str:
    number = PHONE.search(phone.replace("(0)", ""))  # "+44 (0)20 ..." is dialled without the 0
    return f"[{plain(phone)}](tel:{re.sub(r'[^+0-9]', '', number[0])})" if number else plain(phone)


def _link(label: str, url: str) -> str:
    is_web = url.startswith(("https://", "http://"))
    return f"[{plain(label)}]({quote(url, safe=':/?=&%#')})" if is_web else plain(label)


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + "…"

"""Where places lie. The sketch is drawn here; a street map comes from a tile server, and only when asked for."""

import math

import streamlit as st

from agent.dining.places import Place
from agent.dining.words import listed

METRES_A_DEGREE = 111_320
SMALLEST_SPAN = 400  # metres
FILLED = 72  # per cent of the sketch, which leaves a margin for pins and the scale
PIN_SIZE = 7  # per cent
GRID = "rgba(128,128,128,.16) 1px,transparent 1px"
SKETCH = (
    "position:relative;aspect-ratio:1;max-width:20rem;border-radius:.55rem;font-size:.8rem;"
    f"background:linear-gradient({GRID}) 0 0/12.5% 12.5%,linear-gradient(90deg,{GRID}) 0 0/12.5% 12.5%,"
    "rgba(26,148,134,.08)"
)
PIN = (
    "position:absolute;width:1.6rem;line-height:1.6rem;margin:-.8rem;border-radius:50%;text-align:center;"
    "font-weight:600;color:#fff;box-shadow:0 0 0 2px rgba(255,255,255,.8)"
)
FIRST, OTHERS = "#c2410c", "#14857a"

Pin = tuple[int, float, float]  # number, latitude, longitude


def show_map(places: list[Place], pick: int, key: str) -> None:
    pins = [
        (place.number, place.latitude, place.longitude)
        for place in places
        if place.latitude is not None and place.longitude is not None
    ]
    if not pins:
        return
    picture = st.empty()
    if unplaced := [str(place.number) for place in places if place.number not in [pin[0] for pin in pins]]:
        st.caption(f"No coordinates for {listed(unplaced)}.")
    is_real = not any(credit.is_sample for credit in places[0].credits)
    if is_real and st.toggle("Show streets", key=f"streets-{key}", help="Loads map tiles from carto.com."):
        rows = [{"lat": lat, "lon": lon, "colour": FIRST if number == pick else OTHERS} for number, lat, lon in pins]
        picture.map(rows, color="colour", size=40, height=300)
    else:
        picture.html(_sketch(pins, pick))


def _sketch(pins: list[Pin], pick: int) -> str:
    _, latitude, longitude = pins[0]
    narrowing = math.cos(math.radians(latitude))
    east = [(lon - longitude) * narrowing * METRES_A_DEGREE for _, _, lon in pins]
    south = [(latitude - lat) * METRES_A_DEGREE for _, lat, _ in pins]
    span = max(max(east) - min(east), max(south) - min(south), SMALLEST_SPAN)

    def percent(metres: float, axis: list[float]) -> float:
        return 50 + (metres - (max(axis) + min(axis)) / 2) / span * FILLED

    spots: list[tuple[float, float]] = []
    for x, y in zip(east, south, strict=True):
        left, top = percent(x, east), percent(y, south)
        while any(math.dist((left, top), spot) < PIN_SIZE for spot in spots):  # neighbours would hide each other
            left += 1 if percent(x, east) < 50 else -1
        spots.append((left, top))
    marks = [
        f'<div style="{PIN};left:{left:.1f}%;top:{top:.1f}%;background:{FIRST if number == pick else OTHERS}">'
        f"{number}</div>"
        for (number, _, _), (left, top) in zip(pins, spots, strict=True)
    ]
    metres = float(f"{span / 3:.1g}")
    length = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
    scale = f"left:4%;bottom:3%;width:{metres / span * FILLED:.1f}%;border-bottom:2px solid;white-space:nowrap"
    return (
        f'<div role="img" aria-label="Map of the places, by number" style="{SKETCH}">{"".join(marks)}'
        f'<div style="position:absolute;opacity:.7;{scale}">{length}</div>'
        '<div style="position:absolute;opacity:.7;right:4%;top:3%">↑ N</div></div>'
    )

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.dining.hours import is_open
from agent.dining.listings import MAX_LISTING, read_listings
from agent.dining.places import Credit, Place, merge
from agent.dining.prices import lowest_price, read_limit, with_budgets
from agent.errors import InputError

GOOD = "\n* {{eat|name=Sound|address=1 High Street}}\n"
SIGNS = "{{ }} [[ ]] [ ] | = '' ''' <ref> </ref> <br> <!-- --> &amp; &#xD800; &#0; {{{ \n == {| : * \0 x é"
OPENINGS = ["{{eat|name=", "{{listing|type=eat|", "|lat=nan", "|long=1e999", "|content=", "{{EUR|", "[[File:a|"]
MARKUP = st.sampled_from([*SIGNS.split(" "), " ", *OPENINGS])
PLAIN = st.text(st.characters(categories=["L", "Nd"]) | st.sampled_from(" ,.-+()€/"), max_size=30).map(
    lambda text: " ".join(f"x{text}".split())
)


def read(text):
    return read_listings(text, "Town", Credit(source="Guide"))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("'''Bold''' and ''slanted''", "Bold and slanted"),
        ("By [[Old Town|the old town]] and [[Harbour]]", "By the old town and Harbour"),
        ("See [https://menu.example the menu]", "See the menu"),
        ("Fish &amp; chips<br/>daily<ref>A note</ref>", "Fish & chips daily"),
        ("From {{EUR|12}}, {{km|2}} out {{dead link|May 2020}}", "From €12, 2 km out"),
        ("Good <!-- closed? | name=Other --> soup [[File:Soup.jpg|thumb|A bowl]]", "Good soup"),
        ("No &#xD800;\0such letters", "No such letters"),
        ("An ''unclosed style", "An unclosed style"),
        ("At {{station|Mill Lane|city=x}} ({{lang|fr|moulin}})", "At Mill Lane (moulin)"),
    ],
)
def test_markup_in_a_field_becomes_text(written, plain):
    [place] = read("{{eat|name=A|content=" + written + "\n|phone=123}}")
    assert (place.description, place.phone) == (plain, "123")


def test_only_places_to_eat_and_drink_are_read_with_their_headings():
    places = read(
        """==See==
{{see|name=Tower}} {{listing|name=Office}} {{listing|type=eat|name=Tower Canteen}}
==Eat==
===Splurge===
====Seafood====
{{Eat | name = Net }} <!-- {{eat|name=Closed}} --> {{eat|name=|content=Nameless}}
===Budget===
{{listing|name=Untyped}} {{listing|type=buy|name=Shop}}
==Drink==
{{drink|name=Tap}}"""
    )
    assert [(place.name, place.kind, place.budget, place.heading) for place in places] == [
        ("Tower Canteen", "eat", None, ""),
        ("Net", "eat", "splurge", "Seafood"),
        ("Untyped", "eat", "cheap", ""),
        ("Tap", "drink", None, ""),
    ]


@pytest.mark.parametrize(("size", "count"), [(MAX_LISTING, 2), (MAX_LISTING + 1, 1)])
def test_a_listing_past_the_limit_is_left_out(size, count):
    assert len(read("{{eat|name=Long|content=".ljust(size - 2, "a") + "}}" + GOOD)) == count


@pytest.mark.parametrize("opening", ["{{", "{{a|", "[[", "<b>", "{{eat|", "=", "[[a|{{b|<i>"])
def test_deep_nesting_costs_only_its_own_listing(opening):
    assert read("{{eat|name=Deep|content=" + opening * 20_000 + "}}" + GOOD)[-1].name == "Sound"


@given(
    PLAIN,
    PLAIN,
    PLAIN,
    st.floats(-90, 90),
    st.floats(-180, 180),
    st.sampled_from(["", " ", "\n", "\r\n"]),
    st.randoms(),
)
def test_fields_come_back_as_written_in_any_order_and_layout(name, address, phone, lat, long, gap, random):
    fields = [f"name={name}", f"address = {address}", f"phone={phone}", f"lat={lat}", f"long={long}"]
    random.shuffle(fields)
    [place] = read("* {{eat" + "".join(f"{gap}|{gap}{field}" for field in fields) + gap + "}}")
    assert (place.name, place.address, place.phone, place.latitude, place.longitude) == (
        name,
        address,
        phone,
        lat,
        long,
    )


@given(st.lists(MARKUP, max_size=25).map("".join), st.sampled_from(["name", "content", "lat"]))
def test_any_markup_gives_storable_places_and_spares_the_next_listing(markup, field):
    places = read("{{eat|name=A|long=1|" + f"{field}={markup}" + "}}-->" + GOOD)
    assert (places[-1].name, places[-1].address) == ("Sound", "1 High Street")
    for place in places:
        assert place.name.strip()
        assert place.latitude is None or abs(place.latitude) <= 90
        assert "\\u0000" not in place.model_dump_json()


def test_two_sources_merge_and_two_branches_do_not():
    one, other = [Credit(source="One")], [Credit(source="Other")]
    merged = merge(
        [
            Place(name="Café Lumière", address="1 Quay", credits=one),
            Place(name="Café Lumière", address="2 Hill", credits=one),
            Place(name="lumiere", address="1 The Quay", phone="555", credits=other),
        ]
    )
    assert [(place.address, place.phone, len(place.credits)) for place in merged] == [
        ("1 Quay", "555", 2),
        ("2 Hill", "", 1),
    ]


def test_a_price_is_judged_against_the_others_in_town():
    prices = ["¥600", "¥900", "¥1,500", "¥2000-3000", "¥2,500", "¥4000", "¥5000", "From ¥27,000", "$$", ""]
    budgets = [place.budget for place in with_budgets([Place(name="A", price=price) for price in prices])]
    assert budgets == ["cheap", "cheap", *["mid"] * 5, "splurge", "mid", None]


@pytest.mark.parametrize(
    ("price", "description", "lowest"),
    [
        ("2 courses €14.50", "", ("€", 14.5)),
        ("15-20 €", "Wine is €4.", ("€", 15)),
        ("1.200 Ft", "", ("", 1200)),
        ("", "Open since 1962. From $32–70.", ("$", 32)),
        ("$$", "Mains 9,50 euros.", ("€", 9.5)),
        ("", "Lobsters of 2 pounds, and 40 seats.", None),
    ],
)
def test_a_price_is_read_from_its_field_or_else_the_description(price, description, lowest):
    assert lowest_price(Place(name="A", price=price, description=description)) == lowest


def test_a_price_limit_is_one_sum():
    assert [*map(read_limit, [" ", "20", "¥3,000", "15 euros"])] == [("", None), ("", 20), ("¥", 3000), ("€", 15)]
    for text in ("cheap", "0", "-5", "10 or 20"):
        with pytest.raises(InputError, match="one sum"):
            read_limit(text)


@pytest.mark.parametrize(
    ("hours", "monday", "sunday"),
    [
        ("Tu–Su 12:00–22:00", False, True),
        ("W-M 10:00-20:00", True, True),
        ("Mon to Fri 9 a.m.-5 p.m., Sat 10-2", True, False),
        ("Sa 9 a.m.-5 p.m.", False, False),
        ("Daily 11:00-23:00, closed Mondays", False, True),
        ("Daily except Su", True, False),
        ("12:00-22:00. Closed Su & M.", False, False),
        ("Tu-Su 12:00-22:00, M closed", False, True),
        ("Daily, closed Su evening", None, None),
        ("19:00-23:00 (later on Sa-Su)", None, True),
        ("11:30-22:00", None, None),
        ("", None, None),
    ],
)
def test_hours_give_the_days_only_where_they_plainly_say(hours, monday, sunday):
    assert (is_open(hours, "Monday"), is_open(hours, "Sunday")) == (monday, sunday)

"""Finding the place in a sentence by its grammar. No list of cities is involved."""

import re
from collections.abc import Callable, Iterator

from agent.dining.cuisines import is_known
from agent.dining.guide_words import PRICE_WORDS
from agent.dining.words import simple, word_set, words
from agent.engines.builtin.dining.senses import Sense
from agent.engines.builtin.dining.vocabulary import ANYWHERE, GRAMMAR, ORDINARY, REFUSALS

Guess = Callable[[str], Sense]

TOKEN = re.compile(r"\b(?:st|ste|mt|ft)\.|[^\W_]+(?:['’/-][^\W_]+)*|[,;:.!?()]", re.IGNORECASE)
LEADS_TO_A_PLACE = word_set("in near around visiting")
LEADS_TO_A_NAME = word_set("at to by of")  # these also lead to much else, so the name must look like one
INGREDIENTS = word_set("sauce butter oil batter gravy")
LODGINGS = word_set("hotel hostel motel inn guesthouse airbnb")
MAX_WORDS = 5


def find_place(text: str, guess: Guess, sure: bool = False) -> tuple[str, str]:
    """The place, narrowest part first as in "Old Town, Tallinn", and the text without it.

    With `sure`, a name in lower case counts only if it sounds like a place.
    """
    tokens = _without_lodgings(TOKEN.findall(text))

    def name(span: range) -> str:
        return " ".join(tokens[span.start : span.stop])

    def likely(span: range) -> bool:
        capital = span.start > 0 and name(span)[0].isupper() and not text.isupper()
        return capital or guess(name(span)) == "place"

    led = [(span, lead) for span, lead in _after_prepositions(tokens) if not set(words(name(span))) <= ANYWHERE]
    spans = [span for span, _ in led if likely(span)]
    if not spans and not sure:
        spans = [span for span, lead in led if lead in LEADS_TO_A_PLACE and not _is_ingredient(tokens, span)][-1:]
    if spans:
        spans += _wider_places(tokens, spans, likely)
    elif not sure:
        spans = [s for s in _unknown_runs(tokens) if likely(s) and guess(name(s)) != "food"][:2]
    parts = [part for span in sorted(spans, key=lambda span: span.start) for part in _parts(name(span))]
    rest = [token for number, token in enumerate(tokens) if not any(number in span for span in spans)]
    return ", ".join(dict.fromkeys(parts)), " ".join(rest)


def by_grammar_alone(_: str) -> Sense:
    """The guess to use where there is no embedder."""
    return "other"


def is_bare_name(text: str) -> bool:
    """Whether a message could be the answer to "Which town?"."""
    tokens = [token for token in TOKEN.findall(text) if simple(token)]
    return 0 < len(tokens) <= 4 and _is_unknown(tokens[0]) and not any(simple(t) in GRAMMAR for t in tokens)


def _without_lodgings(tokens: list[str]) -> list[str]:
    """Remove the names of hotels, since the Hotel Bristol is not a town and need not be in Bristol."""
    dropped: set[int] = set()
    for span, lead in _after_prepositions(tokens):
        is_stayed_at = lead == "at" and "staying" in words(" ".join(tokens[max(span.start - 3, 0) : span.start]))
        if is_stayed_at or LODGINGS & set(words(" ".join(tokens[span.start : span.stop]))):
            dropped.update(span)
    return [token for number, token in enumerate(tokens) if number not in dropped]


def _after_prepositions(tokens: list[str]) -> Iterator[tuple[range, str]]:
    for number, lead in enumerate(token.lower() for token in tokens):
        start = number + 1
        if lead not in LEADS_TO_A_PLACE | LEADS_TO_A_NAME or set(words(" ".join(tokens[:number][-1:]))) & REFUSALS:
            continue
        if tokens[start : start + 1] == ["the"]:
            start += 1
        if span := _name_at(tokens, start, lead in LEADS_TO_A_PLACE):
            yield span, lead


def _name_at(tokens: list[str], start: int, expected: bool) -> range:
    """The run of words that could be a name. Where one is `expected`, "Nice" and "Little India" count too."""
    end = start
    for token, following in zip(tokens[start : start + MAX_WORDS], [*tokens[start + 1 :], ""], strict=False):
        written_as_name = expected and token.istitle() and (simple(token) not in GRAMMAR or token == "The")
        alone = expected and end == start and not following.isalpha() and simple(token) not in GRAMMAR
        joins = (
            end > start and token in ("am", "on") and (token == "am" or following.istitle()) and _is_unknown(following)
        )
        runs_on = end > start and tokens[start].istitle() and token.islower() and not following.istitle()
        if runs_on and token not in ANYWHERE and not tokens[start][0].isdigit():
            break
        if not (_is_unknown(token) or written_as_name or joins or (alone and token.isalpha())):
            break
        end += 1
    return range(start, end)


def _is_ingredient(tokens: list[str], span: range) -> bool:
    """Whether the words after "in" are an ingredient, as in "mussels in white wine"."""
    return any(is_known(token) or token in INGREDIENTS for token in tokens[span.start : span.stop + 1])


def _wider_places(tokens: list[str], spans: list[range], likely: Callable[[range], bool]) -> list[range]:
    """Find the wider places after a name, such as "Texas" in "in Paris, Texas"."""
    after = [_name_at(tokens, s.stop + 1, False) for s in spans if tokens[s.stop : s.stop + 1] in ([","], ["("])]
    return [span for span in after if span and likely(span)]


def _unknown_runs(tokens: list[str]) -> Iterator[range]:
    number = 0
    while number < len(tokens):
        if len(pair := tokens[number : number + 2]) == 2 and all(map(simple, pair)) and is_known(" ".join(pair)):
            number += 2  # "dim sum"
            continue
        span = _name_at(tokens, number, False)
        phrases = (" ".join(tokens[start : start + 2]) for start in range(max(number - 1, 0), span.stop))
        if (
            span
            and not any(map(is_known, phrases))
            and not set(words(" ".join(tokens[number : span.stop]))) <= ANYWHERE
        ):
            yield span
        number = max(span.stop, number + 1)


def _is_unknown(token: str) -> bool:
    parts = words(token)
    ordinary = all(part in ORDINARY or part in PRICE_WORDS or part.isdigit() for part in parts)
    return not ordinary and not is_known(token)


def _parts(name: str) -> list[str]:
    """Split "downtown Leeds" and "Leeds's Hyde Park" in two, and drop the tail of "Leeds city centre"."""
    name = re.sub(r"(?: (?:city|town))? (?:centre|center|area)$|['’]s$", "", name)
    if len(owned := re.split(r"['’]s ", name)) == 2 and not name.lower().startswith("st") and " " in owned[1]:
        return owned[::-1]
    first, _, rest = name.partition(" ")
    return [first, rest] if rest and first in ("downtown", "central") else [name]

"""What someone wants to eat and where, read from their words and from the conversation before them."""

import re
from collections.abc import Iterator
from itertools import islice

from agent.dining import cuisines
from agent.dining.guide_words import ASKING, EATING, PRICE_WORDS
from agent.dining.wishes import MAX_REQUEST, MAX_TERMS, Wish
from agent.dining.words import simple, word_set
from agent.engines.builtin.dining import cues
from agent.engines.builtin.dining.vocabulary import ANYWHERE, ORDINARY, REFUSALS
from agent.engines.builtin.dining.whereabouts import Guess, by_grammar_alone, find_place, is_bare_name
from agent.memory.words import WORD

CLAUSE_END = re.compile(r"[,;:.!?]|\b(?:but|just|maybe|so|though|with|for)\b(?<!anything but)", re.IGNORECASE)
PRICE_LIMIT = re.compile(
    r"\b(?:under|below|less than|up to|at most|max)\s?([€$£¥]?)\s?(\d[\d,]{0,6})(?!\d|\s?(?:min|km|mile))"
    r"|([€$£¥])\s?(\d[\d,]{0,6})"  # any sum of money in a wish is a limit
    r"|\b()(\d[\d,]{0,6})\s?(?:[€$£¥]|euros?|dollars|pounds|yen|bucks)"
)
FINE_DINING = re.compile(
    r"""\b(?:fine\ dining|high[\ -]end|special\ occasion|(?:money|price)(?:\ is|'s)?\ no\ object)\b
    | (?<!\bi\ )(?<!\bwe\ )(?<!you\ )(?<!really\ )\bfancy\b(?!\ (?:an?|some)\b)  # not the verb""",
    re.VERBOSE | re.IGNORECASE,
)
WANTING = word_set("where want wanna fancy craving crave looking need recommend suggest find mood somewhere")


def read_wish(text: str, guess: Guess) -> Wish:
    """The wish in one message."""
    place, rest = find_place(text[:MAX_REQUEST], guess)
    wish = Wish(place=place)
    if limit := PRICE_LIMIT.search(text.lower()):
        wish.currency, amount = (group for group in limit.groups() if group is not None)
        wish.max_price = int(amount.replace(",", ""))
    for term, negated in islice(read_terms(FINE_DINING.sub("expensive", rest)), 4 * MAX_TERMS):
        if budget := PRICE_WORDS.get(term):
            wish.budget = ("mid" if budget == "cheap" else "cheap") if negated else budget
        elif diet := cuisines.diet_name(term):
            wish.diet += [] if negated else [diet]
        elif negated and (diet := cuisines.diet_name(f"no {term}")):
            wish.diet.append(diet)
        elif negated:
            wish.avoid.append(term)
        elif cuisines.canonical(term) in cuisines.FOODS or (not cuisines.is_known(term) and guess(term) == "food"):
            wish.foods.append(term)
        else:
            wish.extras.append(term)
    return wish.model_copy(update={name: list(dict.fromkeys(v))[:MAX_TERMS] for name, v in wish if isinstance(v, list)})


def read_terms(text: str) -> Iterator[tuple[str, bool]]:
    """Each phrase that carries meaning, and whether it is negated."""
    for clause in CLAUSE_END.split(text):
        said, negated, term = WORD.findall(clause.lower()), False, ""
        while said:
            size = next((n for n in (4, 3, 2) if len(said) >= n and cuisines.is_known(" ".join(said[:n]))), 1)
            before, term, said = term, " ".join(said[:size]), said[size:]
            if term in REFUSALS or term == "but" or (term, *said[:1]) in (("other", "than"), ("instead", "of")):
                negated = True
            elif term in ("i", "we", "where") or (term in WANTING and before == "and"):
                negated = False
            elif term in PRICE_WORDS or (negated and term == "downtown") or _carries_meaning(term):
                yield term, negated or said[:1] in (["allergy"], ["free"])


def _carries_meaning(term: str) -> bool:
    return not (term in ORDINARY or term in ANYWHERE or term[0].isdigit() or len(term) < 3)


def is_about_dining(text: str, earlier: list[str], guess: Guess = by_grammar_alone) -> bool:
    """Whether a message asks where to eat or drink, alone or as a follow-up to the `earlier` ones."""
    text, before = text[:MAX_REQUEST], [old[:MAX_REQUEST] for old in earlier[-6:]]
    plain = simple(text)
    if cues.NOT_A_REQUEST.search(plain) and not plain.startswith("where"):
        return False
    wish = read_wish(text, by_grammar_alone)
    if _asks_by_itself(plain, wish) or _asks_for_an_unknown_dish(text, guess):
        return True
    names_a_place = is_bare_name(text) or cues.ON_THE_MOVE.search(plain)
    if not before or not (_follows_up(plain, wish) or names_a_place):
        return False
    place_was_missing = not any(find_place(old, by_grammar_alone)[0] for old in before)
    return (_follows_up(plain, wish) or place_was_missing) and is_about_dining(before[-1], before[:-1], guess)


def is_statement(text: str) -> bool:
    """Whether a message tells something about its writer, like "I'm in Rome"."""
    return bool(cues.STATEMENT.search(simple(text)) or simple(text).startswith("remember")) and "?" not in text


def _asks_by_itself(plain: str, wish: Wish) -> bool:
    said, unknown = set(plain.split()), [term for term in wish.extras if not cuisines.is_known(term)]
    if cues.BOOKING.search(plain):
        return True
    if not (wish.foods or wish.diet or said & EATING or (wish.place and any(map(cuisines.is_known, wish.avoid)))):
        return False
    only_a_nationality = wish.foods and all(map(cues.NATIONALITY.search, wish.foods)) and not said & EATING
    if only_a_nationality and unknown and not wish.place:  # "a French teacher"
        return False
    if cues.STATEMENT.search(plain):
        here_and_hungry = wish.foods and wish.place and said.isdisjoint(("love", "like", "prefer"))
        return bool(said & WANTING or here_and_hungry or cues.THEN_ASKS.search(plain))
    is_terse = not cues.QUESTION.search(plain) and len(said) <= 8
    return bool(said & ASKING or wish.place or wish.budget or cues.CLOSE_BY.search(plain) or is_terse or not unknown)


def _asks_for_an_unknown_dish(text: str, guess: Guess) -> bool:
    """Whether a message asks for a dish that no table knows.

    The embedder can only guess that a word is a food, so the message must also look for it or name a place.
    """
    plain = simple(text)
    could_ask = len(plain.split()) <= 4 or not ASKING.isdisjoint(plain.split())
    is_sought = cues.SEEKS.search(plain) or (could_ask and find_place(text, guess, sure=True)[0])
    if not (is_sought or could_ask):
        return False
    wish = read_wish(text, guess)
    is_just_dish_and_town = wish.place and not wish.extras and guess(wish.place) == "place"
    return bool(wish.foods and (is_sought or is_just_dish_and_town)) and _asks_by_itself(plain, wish)


def _follows_up(plain: str, wish: Wish) -> bool:
    said = plain.split()
    changes = wish.place or wish.foods or wish.avoid or wish.diet or wish.budget or wish.max_price
    changes = changes or any(map(cuisines.is_known, wish.extras)) or cues.SOMETHING_ELSE.search(plain)
    if cues.FOLLOW_UP.search(plain):
        return bool(changes or (wish.extras and len(said) <= 4 and not cues.ABOUT_ONESELF.search(plain)))
    is_short = len(said) <= 4 and not cues.STATEMENT.search(plain)
    is_vague = not {"something", "somewhere", "anything", "one"}.isdisjoint(said)
    return bool((changes and (is_short or is_vague)) or cues.ABOUT_THE_PICK.search(plain))

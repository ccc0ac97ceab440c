"""`python -m training.chat` prints cross-validated figures, then fits Chat's classifier on every example.

Each file in messages/ holds the examples of one intent. {Braces} mark who a message is about, and [brackets] what.
The examples are model-written and model-labelled.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from agent.engines.builtin.chat.intents import (
    FAMILIES,
    ROLES,
    WEIGHTS_FILE,
    Classifier,
    message_features,
    sure_intent,
    word_features,
)
from agent.models.embedder import load_embedder
from agent.models.linear import Linear
from training.examples import FOLDER

FOLDS = 5
STRENGTH, WORD_STRENGTH = 20, 1  # scikit-learn's C: the higher, the closer the fit to the examples
EMBEDDING_SCALE = 2.5
VARIANTS = 6  # of each example that has marks
MARKED = re.compile(r"\{(?P<who>.*?)\}|\[(?P<what>.*?)\]|(?P<other>[^{\[]+)")


class Message(NamedTuple):
    text: str
    intent: str
    roles: list[str]  # one for each character
    vector: np.ndarray

    def span(self, role: str) -> str:
        places = [place for place, it in enumerate(self.roles) if it == role]
        return self.text[places[0] : places[-1] + 1] if places else ""


def read_messages() -> list[Message]:
    messages = []
    for file in sorted((FOLDER / "messages").glob("*.txt")):
        for line in file.read_text("utf-8").splitlines():
            parts = [(role, part) for it in MARKED.finditer(line) for role, part in it.groupdict().items() if part]
            text, roles = "".join(part for _, part in parts), [role for role, part in parts for _ in part]
            messages.append(Message(text, file.stem, roles, load_embedder().embed(text)))
    return messages


def fit_linear(
    features: Sequence[dict[str, float]], vectors: np.ndarray, outcomes: list[int], least: int, strength: float
) -> Linear:
    """Features seen fewer than `least` times are left out, so that the names in the examples are not learned."""
    seen = Counter(name for row in features for name in row)
    table = DictVectorizer().fit([{name: 1 for name, count in seen.items() if count >= least}])
    inputs = sparse.hstack([table.transform(features), sparse.csr_matrix(vectors * EMBEDDING_SCALE)]).tocsr()
    model = LogisticRegression(C=strength, max_iter=1000).fit(inputs, outcomes)
    weights, dense = np.split(model.coef_.T, [len(table.feature_names_)])
    return Linear(np.array(table.feature_names_), weights, dense * EMBEDDING_SCALE, model.intercept_)


def variants(messages: Sequence[Message]) -> Iterator[Message]:
    """Each marked example, and copies with another example's names and subjects, in other case and punctuation."""
    dice, marked = random.Random(0), {it.intent for it in messages if set(it.roles) != {"other"}}
    for message in (it for it in messages if it.intent in marked):
        yield message
        for _ in range(VARIANTS):
            text, roles = "", []
            for role, letters in groupby(zip(message.text, message.roles, strict=True), key=lambda pair: pair[1]):
                part = "".join(letter for letter, _ in letters)
                if role != "other":
                    akin = [
                        it for it in messages if role in it.roles and (role == "who" or it.intent == message.intent)
                    ]
                    part = dice.choice(akin).span(role)
                text, roles = text + part, roles + [role] * len(part)
            text = dice.choice([text, text.lower()]).rstrip("?") + dice.choice(["", "?"])
            yield message._replace(text=text, roles=[*roles, "other"])


def fit(messages: Sequence[Message]) -> Classifier:
    intents = sorted({it.intent for it in messages})
    features, vectors = [message_features(it.text) for it in messages], np.array([it.vector for it in messages])
    by_message = fit_linear(features, vectors, [intents.index(it.intent) for it in messages], 2, STRENGTH)
    words = [
        (row, ROLES.index(it.roles[token.start()]))
        for it in variants(messages)
        for token, row in word_features(it.text, it.intent)
    ]
    by_word = fit_linear(
        [row for row, _ in words], np.empty((len(words), 0)), [role for _, role in words], VARIANTS, WORD_STRENGTH
    )
    return Classifier(intents, by_message, by_word)


def cross_validate(messages: Sequence[Message]) -> None:
    intents, spans, labels = Counter[str](), Counter[str](), [it.intent for it in messages]
    for seen, unseen in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(labels, labels):
        classifier = fit([messages[i] for i in seen])
        for it in (messages[i] for i in unseen):
            chances = classifier.chances(it.text, it.vector, after_places=it.intent == "these_places")
            if not (found := sure_intent(chances)):
                intents[f"unsure, {'among' if it.intent in list(chances)[:3] else 'not among'} the first three"] += 1
            else:
                is_akin = any({found, it.intent} <= set(family) for family in FAMILIES)
                intents["right" if found == it.intent else "in the right family" if is_akin else "wrong"] += 1
            for role in filter(it.span, ROLES[1:]):
                span = classifier.span(it.text, it.intent, role)
                spans["exact" if span == it.span(role) else "different" if span else "left empty"] += 1
    print(f"Intents of {intents.total()} messages: {dict(intents.most_common())}")
    print(f"{spans.total()} marked stretches: {dict(spans.most_common())}")


def main() -> None:
    messages = read_messages()
    with threadpool_limits(1):
        cross_validate(messages)
        classifier = fit(messages)
    arrays = {"intents": np.array(classifier.intents)}
    for name, model in (("messages", classifier.messages), ("words", classifier.words)):
        arrays[f"{name}.names"] = model.names
        arrays |= {f"{name}.{part}": getattr(model, part).astype(np.float16) for part in ("weights", "dense", "bias")}
    np.savez_compressed(WEIGHTS_FILE, allow_pickle=False, **arrays)
    print(f"Wrote {WEIGHTS_FILE.name}, {WEIGHTS_FILE.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()

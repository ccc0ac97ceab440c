"""`python -m training.acts` fits the model that tells what a sentence asks for.

Each file in acts/ holds the sentences of one kind. They are model-written and model-labelled.
"""

from dataclasses import replace

import numpy as np
from sklearn.metrics import classification_report
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from agent.engines.builtin.replies.acts import ACTS, PARTS, WEIGHTS_FILE, features_of
from agent.engines.builtin.triage.classifier import Linear
from training.fit import FOLDS, embed, fit_linear
from training.watch import written

EMBEDDING_WEIGHT = 2  # against that in triage: one sentence has fewer words to go by


def fit(rows: list[tuple[str, str]]) -> Linear:
    vectors = EMBEDDING_WEIGHT * np.array([embed(sentence) for sentence, _ in rows])
    model = fit_linear([features_of(it) for it, _ in rows], vectors, [ACTS.index(act) for _, act in rows], least=2)
    return replace(model, dense=EMBEDDING_WEIGHT * model.dense)


def main() -> None:
    rows, truth, found = list(written("acts", ACTS)), [], []
    with threadpool_limits(1):
        for seen, unseen in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(rows, [it for _, it in rows]):
            model = fit([rows[i] for i in seen])
            for sentence, act in (rows[i] for i in unseen):
                truth.append(act)
                found.append(ACTS[model.chances(features_of(sentence), embed(sentence)).argmax()])
        model = fit(rows)
    print(classification_report(truth, found))
    arrays = {part: getattr(model, part).astype(str if part == "names" else np.float16) for part in PARTS}
    np.savez_compressed(WEIGHTS_FILE, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()

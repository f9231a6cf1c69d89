"""Times `scene_from` and `BayesClassifier` beside scikit-learn, on small and large inputs.

The peer of `scene_from` is scikit-learn's own preparation: checking X and y, and coding the words.
Times are the processor's, in milliseconds. Name models to time only those.
"""

import os
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
sys.path[:0] = [str(Path(__file__).resolve().parents[up]) for up in (0, 1, 2)]

import numpy as np
import pandas as pd
from models import timed
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import LabelEncoder, OrdinalEncoder
from sklearn.utils import check_X_y

from engine import BayesClassifier, scene_from

SIZES = (150, 4), (2_000, 100), (200_000, 10)
MOST_PREDICTED = {"knn,k=5": 500}
PEERS = {
    "gaussian": QuadraticDiscriminantAnalysis(),
    "naive-bayes": GaussianNB(),
    "logistic": LogisticRegression(),
    "knn,k=5": KNeighborsClassifier(5),
}


def compare(name, ours, peer, *inputs):
    mine, theirs = (timed(work, prepare=lambda: inputs)[0] for work in (ours, peer))
    print(f"  {name:26}{mine:9.2f}{theirs:9.2f}{mine / theirs:7.2f}×", flush=True)


def prepared(X, y):
    return check_X_y(X, LabelEncoder().fit_transform(y), copy=True)


def prepared_with_words(frame, y):
    return prepared(frame.assign(word=OrdinalEncoder().fit_transform(frame[["word"]])[:, 0]), y)


def main():
    for rows, features in SIZES:
        print(f"{f'{rows:,} × {features}':28}{'ours':>9}{'peer':>9}")
        y = np.random.default_rng(0).integers(3, size=rows)
        X = np.random.default_rng(1).normal(size=(rows, features)) + y[:, None] / features**0.5
        words, frame = np.array(["cod", "bass", "salmon"])[y], pd.DataFrame(X).add_prefix("x")
        compare("scene_from array", scene_from, prepared, X, y)
        compare("scene_from frame", scene_from, prepared, frame, pd.Series(words))
        compare("scene_from words", scene_from, prepared_with_words, frame.assign(word=words), y)
        for model in sys.argv[1:] or PEERS:
            ours, peer = BayesClassifier(model), PEERS[model]
            compare(f"{model} fit", ours.fit, peer.fit, X, y)
            compare(f"{model} predict", ours.predict, peer.predict, X[: MOST_PREDICTED.get(model)])
        compare(f"{model} one row", ours.predict, peer.predict, X[:1])


if __name__ == "__main__":
    main()

"""Fitting a model, and checks that the tests of several models share."""

from itertools import cycle

import numpy as np
from msgspec.structs import replace
from scenes import drawn

from engine import Analysis
from engine.core.grid import nodes
from engine.core.points import Points, make_sample
from engine.densities import TRUTHS, truth_like
from engine.models.model import Training
from engine.models.text import parse_model

PROBES = np.random.default_rng(7).normal(0, 2, (200, 2))

# Every model that learns from points, under each of its main settings.
LEARNERS = [
    "gaussian",
    "gaussian,covariance=diagonal,estimate=unbiased",
    "gaussian,covariance=spherical",
    "gaussian,shared=true,shrinkage=0.3",
    "gaussian,estimate=bayes",
    "gaussian,estimate=bayes,covariance=diagonal,shared=true",
    "gaussian,estimate=bayes,covariance=spherical,covariance_prior=3",
    "naive-bayes",
    "naive-bayes,marginal=laplace",
    "naive-bayes,marginal=histogram",
    "naive-bayes,marginal=histogram,smoothing=0",
    "naive-bayes,marginal=binary",
    "mixture",
    "mixture,components=2,covariance=spherical",
    "mixture,components=auto,covariance=diagonal",
    "parzen",
    "knn",
    "knn,k=1,metric=manhattan",
    "knn,weights=distance,metric=mahalanobis",
    "knn,k=4,metric=chebyshev",
    "nearest-mean",
    "nearest-mean,metric=chebyshev",
    "nearest-mean,metric=mahalanobis",
    "logistic",
    "logistic,degree=2",
    "logistic,degree=4,penalty=1",
    "logistic,estimate=bayes",
    "logistic,estimate=bayes,degree=3,penalty=1",
    "neural",
    "tree",
    "forest,trees=8",
    "svm",
    "svm,kernel=linear,c=10",
    "perceptron",
]
EVERY_MODEL = [*LEARNERS, "parzen,bandwidth=0.3", "line", "truth"]


def scene_of(settings, *clouds, **fields):
    """A scene of these points under `--model settings`, with a truth near each cloud if needed."""
    scene = replace(drawn(*clouds, **fields), model=parse_model(settings))
    if not scene.model.reads_truth:
        return scene
    shapes = cycle(TRUTHS)
    classes = (
        replace(each, truth=truth_like(next(shapes), np.mean(cloud, axis=0), np.eye(2)))
        if len(cloud)
        else each
        for each, cloud in zip(scene.classes, clouds, strict=True)
    )
    return replace(scene, classes=tuple(classes))


def table_of(settings, values, labels):
    """The analysis of points (n, d) on all their features. One feature is laid out on a line."""
    fields = {}
    if values.shape[1] == 1:
        values, fields = np.column_stack([values, np.zeros(len(values))]), {"layout": "line"}
    names = tuple(f"feature {k}" for k in range(values.shape[1]))
    points = Points(names, values, labels, np.zeros_like(labels))
    scene = scene_of(settings, *[[]] * (max(labels) + 1))
    return Analysis(replace(scene, points=points, **fields), all_features=True)


def analysed(model, *clouds, **fields):
    return Analysis(replace(drawn(*clouds, **fields), model=model))


def fitted(model, values, labels, **fields):
    """The fit to points (n, d) in any number of dimensions."""
    sample = make_sample(np.array(values, float), np.array(labels), max(labels) + 1)
    return model.fit(Training(sample, tuple(map(str, range(sample.classes))), **fields))


def counted_posterior(fit, labels, points):
    """As (n, classes), with priors counted from the training labels."""
    scores = fit.log_likelihoods(np.array(points, float))
    joint = np.exp(scores - scores.max(axis=0)).T * np.bincount(labels)
    return joint / joint.sum(axis=1, keepdims=True)


def blobs(seed, dimensions, classes=3, count=150):
    """Overlapping classes of unequal size, on features of unlike units."""
    random = np.random.default_rng(seed)
    labels = random.choice(classes, count, p=random.dirichlet(np.full(classes, 20)))
    centres = random.normal(0, 1.5 / np.sqrt(dimensions), (classes, dimensions))
    values = centres[labels] + random.standard_normal((count, dimensions))
    return values * random.uniform(0.5, 3, dimensions) + 4, labels


def checkerboard(random, count):
    """Points and labels on four by four squares."""
    values = random.uniform(0, 4, (count, 2))
    return values, values.astype(int).sum(axis=1) % 2


def ripley(corpus, model):
    """Ripley's synthetic data, with its test points."""
    tables = [np.loadtxt(corpus / name, skiprows=1) for name in ("synth.tr", "synth.te")]
    training, test = ([table[table[:, 2] == k, :2] for k in (0, 1)] for table in tables)
    return analysed(model, *training, test=test)


def assert_grid_is_plain(fit, half_width=5.0, centre=0.0, shape=(90, 70), tolerance=1e-3):
    """The fast path, asked for in bands, gives what `log_likelihoods` gives."""
    xs = centre + half_width * np.linspace(-1, 1, shape[0])
    ys = centre + half_width * np.linspace(0.9, -0.7, shape[1])
    band = fit.on_grid(xs, ys)
    field = np.concatenate([band(slice(top, top + 37)) for top in range(0, len(ys), 37)], axis=1)
    plain = fit.log_likelihoods(nodes(xs, ys)).reshape(field.shape)
    np.testing.assert_allclose(field, plain, rtol=1e-9, atol=tolerance)


def assert_quadrics_are_plain(fit):
    h = np.column_stack([PROBES, np.ones(len(PROBES))])
    forms = fit.quadrics()
    np.testing.assert_allclose(forms, forms.mT, atol=1e-12)
    values = np.einsum("ni,cij,nj->cn", h, forms, h)
    np.testing.assert_allclose(
        values[fit.present], fit.log_likelihoods(PROBES)[fit.present], atol=1e-9
    )


def assert_units_do_not_matter(model, clouds):
    expected = analysed(model, *clouds).posterior(PROBES)
    for scale, shift in (1e-8, 0), (1e8, 0), (1, 1e9):
        moved = analysed(model, *(cloud * scale + shift for cloud in clouds))
        np.testing.assert_allclose(moved.posterior(PROBES * scale + shift), expected, atol=1e-4)

"""The conjugate updates, against worked answers, SciPy and numerical integration."""

import numpy as np
import pytest
from scipy import integrate, stats

from engine import (
    READY,
    Analysis,
    Beta,
    Gaussian,
    InputError,
    Points,
    Scene,
    SceneClass,
    learn_mean,
    learn_proportion,
    with_learning,
)
from engine.files.arrival import arrival
from engine.learning.conjugate import (
    mean_likelihood,
    mean_posterior,
    mean_predictive,
    proportion_likelihood,
    proportion_posterior,
)
from engine.learning.mean_picture import mean_picture
from engine.learning.proportion_picture import proportion_picture
from engine.lessons.learning_facts import FACTS
from engine.lessons.plane_analysis import PlaneAnalysis

CLASSES = SceneClass("a"), SceneClass("b"), SceneClass("empty")


def four_points():
    points = Points(("length",), [[1], [2], [3], [4]], [0] * 4, [0] * 4)
    return with_learning(Scene(CLASSES, points), prior_mean=[0], prior_sd=[1], known_sd=[2])


def table(model="naive-bayes"):
    """A category with a gap and a word that no point has, beside a number with a gap."""
    random = np.random.default_rng(0)
    values = np.column_stack([random.integers(3, size=40), random.normal(size=40)])
    values[3, 0] = values[5, 1] = np.nan
    words = (("sun", "cloud", "rain", "snow"),)
    points = Points(("sky", "wind"), values, np.arange(40) // 25, [0] * 40, words)
    return Scene(CLASSES, points).but(model=model)


def test_four_points_of_known_variance():
    learnt = learn_mean(Analysis(four_points()))
    assert (*learnt.ml, *learnt.map) == pytest.approx((2.5, 1.25))
    assert learnt.posterior.covariance[0] == pytest.approx([0.5])
    assert learnt.predictive.covariance[0] == pytest.approx([4.5])


def test_the_mean_agrees_with_bayes_rule_on_a_grid():
    prior, covariance = Gaussian((1, -1), ((1, -0.4), (-0.4, 0.7))), np.array([[2, 0.9], [0.9, 1]])
    points, later = np.random.default_rng(1).normal(size=(5, 2)), np.array([[0.7, 1.2]])
    axis = np.linspace(-7, 7, 201)
    means, cell = np.dstack(np.meshgrid(axis, axis)).reshape(-1, 2), (axis[1] - axis[0]) ** 2
    noise = stats.multivariate_normal(cov=covariance)
    likelihood = np.prod([noise.pdf(x - means) for x in points], axis=0)
    joint = likelihood * stats.multivariate_normal(prior.mean, prior.covariance).pdf(means)
    posterior = mean_posterior(prior, covariance, points)
    for found, wanted in (posterior, joint), (mean_likelihood(covariance, points), likelihood):
        assert np.allclose(np.exp(found.log_density(means)), wanted / wanted.sum() / cell)
    predictive = np.exp(mean_predictive(posterior, covariance).log_density(later))
    assert predictive == pytest.approx(noise.pdf(later - means) @ joint / joint.sum())


def test_one_point_at_a_time_is_the_same_as_all_at_once():
    scene = READY["Fish"]()
    whole, before = (learn_mean(Analysis(with_learning(scene, seen=n))) for n in (9, 8))
    stepped = mean_posterior(before.posterior, whole.covariance, whole.points[8:9])
    assert np.allclose(stepped.mean, whole.map)
    assert np.allclose(stepped.covariance, whole.posterior.covariance)
    assert whole.true_mean == pytest.approx(scene.truths[0].mean)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (0.5, 0.5), (1, 4), (0.3, 2), (7, 2.5), (900, 40)])
def test_the_beta_agrees_with_scipy(a, b):
    beta, reference, thetas = Beta(a, b), stats.beta(a, b), np.linspace(0.0001, 0.9999, 9999)
    assert np.allclose(beta.density(thetas), reference.pdf(thetas), rtol=1e-9)
    assert (beta.mean, beta.variance) == pytest.approx((reference.mean(), reference.var()))
    peak = None if a == b else pytest.approx(thetas[reference.pdf(thetas).argmax()], abs=2e-4)
    assert beta.mode == peak


def test_the_proportion_agrees_with_numerical_integration():
    def joint(theta):
        return stats.binom.pmf(3, 10, theta) * stats.beta.pdf(theta, 2.5, 4)

    evidence = integrate.quad(joint, 0, 1)[0]
    posterior = proportion_posterior(Beta(2.5, 4), 3, 10)
    assert posterior.density(0.4) == pytest.approx(joint(0.4) / evidence)
    assert posterior.mean == pytest.approx(
        integrate.quad(lambda t: t * joint(t), 0, 1)[0] / evidence
    )
    assert proportion_likelihood(3, 10).density(0.4) == pytest.approx(
        11 * stats.binom.pmf(3, 10, 0.4)
    )


@pytest.mark.parametrize("smoothing", [0, 0.5, 1])
@pytest.mark.parametrize("marginal", ["histogram,bins=4", "binary"])
def test_the_predictive_is_naive_bayes_smoothed_share(smoothing, marginal):
    scene = table(f"naive-bayes,marginal={marginal},smoothing={smoothing}")
    words, bins = Analysis(scene).learnt.factors
    for label in 0, 1:
        shares = words.probabilities[label, :3], bins.densities[label].probabilities[0]
        for feature, wanted in enumerate(shares):
            for value, share in enumerate(wanted):
                chosen = with_learning(scene, label=label, feature=feature, value=value)
                learnt = learn_proportion(Analysis(chosen))
                assert learnt.predictive == pytest.approx(share)
                remark = proportion_picture(chosen, learnt).remark
                assert remark.endswith(f"= {share:.3f}, which the model uses.")


def test_a_sorted_table_arrives_shuffled():
    learnt = learn_proportion(Analysis(with_learning(table(), seen=20)))
    assert 0 < learnt.k < 20
    assert (learnt.trials.sum(), learnt.total) == (25, 40)


@pytest.mark.parametrize(
    "scene",
    [
        table(),
        table("knn"),
        table("naive-bayes,smoothing=0"),
        four_points(),
        Scene(CLASSES),
        Scene(CLASSES, Points(values=[[1e9, 5]] * 4, labels=[0, 0, 0, 1], roles=[0] * 4)),
    ],
)
@pytest.mark.parametrize("settings", [{}, {"label": 9}, {"seen": 0}, {"feature": 1, "value": 99}])
def test_every_scene_has_a_finite_picture_whose_handles_work(scene, settings):
    analysis = Analysis(scene := with_learning(scene, **settings))
    for picture in (
        mean_picture(scene, learn_mean(analysis)),
        proportion_picture(scene, learn_proportion(analysis)),
    ):
        drawn = [each.places for each in picture.curves.values()]
        drawn += [each.place for each in (*picture.marks, *picture.handles)]
        assert all(np.isfinite(each).all() for each in (*drawn, picture.bounds))
        for handle in picture.handles:
            places = *np.transpose(picture.bounds), picture.handles[0].place
            assert len({with_learning(scene, **handle.settings_at(to)).view for to in places}) > 1


def test_bad_settings_are_refused_by_name():
    for key, value in {"prior_sd": [0], "beta": (-1, 1), "seen": -1, "priour": 1}.items():
        with pytest.raises(InputError, match=key):
            with_learning(four_points(), **{key: value})


def test_the_animation_runs_from_no_point_to_all():
    seen = [shot.scene.view.learning.seen for shot in arrival(Analysis(table()), 12)]
    assert (seen[:4], seen[-1], len(set(seen))) == ([0, 1, 2, 3], 24, 12)
    with pytest.raises(InputError, match="no training points"):
        arrival(Analysis(with_learning(table(), label=2)))


def test_a_lesson_can_quote_the_numbers():
    plane = PlaneAnalysis(Analysis(four_points()), True)
    found = [fact.value(plane, *[0] * ("AXIS" in name)) for name, fact in FACTS.items()]
    assert found == pytest.approx([4, 2.5, 1.25, 0.5**0.5, 4.5**0.5, 4, 1, 0.8, 5 / 7])

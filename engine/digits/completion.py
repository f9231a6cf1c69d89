"""The MAP estimate of hidden features, under one Gaussian for each class."""

import numpy as np

from engine.core.arrays import Floats, log_sum_exp
from engine.decision.rule import Rule
from engine.densities import Gaussian
from engine.models import DensityFit, Fit

MOST_STEPS = 200
TOLERANCE = 1e-9  # of the change in the posteriors


def map_estimate(fit: Fit, rule: Rule, point: Floats) -> Floats | None:
    """The point (d,) with its NaNs set where p(hidden | seen) peaks. None if not Gaussian.

    That density is proportional to the whole mixture, sum of P(k) N(x; m_k, inv(A_k)). At a peak
    its gradient vanishes: on the hidden rows, sum of r_k A_k (x - m_k) = 0, with r = P(k | x).
    Solving that and updating r in turn never descends. It is done from each class's conditional
    mean, since the highest peak need not belong to the likeliest class.
    """
    densities = fit.densities if isinstance(fit, DensityFit) else ()
    gaussians = [each for each in densities if isinstance(each, Gaussian)]
    if len(gaussians) < len(rule.priors):
        return None
    hidden = np.isnan(point)
    known = np.where(hidden, 0, point)
    rows = np.array([each.whitening.T[hidden] @ each.whitening for each in gaussians])
    weighted_means = np.einsum("khd,kd->kh", rows, [each.mean for each in gaussians] - known)
    precisions = rows[:, :, hidden]

    posteriors: Floats = np.eye(len(gaussians))[rule.priors > 0]  # (starts, classes)
    peaks = np.tile(known, (len(posteriors), 1))
    for _ in range(MOST_STEPS):
        matrices, targets = np.tensordot(posteriors, precisions, 1), posteriors @ weighted_means
        peaks[:, hidden] = np.linalg.solve(matrices, targets[..., None])[..., 0]
        log_likelihoods = fit.log_likelihoods(peaks)
        posteriors, before = rule.posterior(log_likelihoods).T, posteriors
        if np.abs(posteriors - before).max() < TOLERANCE:
            break
    return peaks[log_sum_exp(rule.log_joint(log_likelihoods)).argmax()]

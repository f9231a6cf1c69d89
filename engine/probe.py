"""Bayes' rule worked at one point."""

from dataclasses import dataclass
from functools import cached_property

from engine.arrays import Floats, log, log_sum_exp
from engine.decision import Rule

NO_EVIDENCE = "no class could have made this point, so its posterior is the prior"


@dataclass(frozen=True, eq=False)
class Probe:
    """Each array has an entry for each class, but `risks`, which has one for each action."""

    log_likelihoods: Floats
    priors: Floats
    posterior: Floats
    risks: Floats
    action: int
    tied: bool

    @cached_property
    def log_joint(self) -> Floats:
        return self.log_likelihoods + log(self.priors)

    @cached_property
    def log_evidence(self) -> float:
        """ln p(x). It is -inf where no class could have made x; the posterior is then the prior."""
        return float(log_sum_exp(self.log_joint))

    @property
    def likeliest(self) -> int:
        return int(self.posterior.argmax())


def work_through(rule: Rule, log_likelihoods: Floats) -> Probe:
    """`log_likelihoods` are (classes, 1)."""
    actions, tied = rule.decide(log_likelihoods)
    posterior = rule.posterior(log_likelihoods)[:, 0]
    numbers = log_likelihoods[:, 0], rule.priors, posterior, rule.loss @ posterior
    return Probe(*numbers, int(actions[0]), bool(tied[0]))

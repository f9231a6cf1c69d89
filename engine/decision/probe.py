"""Bayes' rule worked at one point."""

from decimal import Decimal
from typing import NamedTuple

from engine.core.arrays import Floats, log, log_sum_exp
from engine.core.reprs import summary
from engine.core.rounding import probability
from engine.decision.rule import Rule

NO_EVIDENCE = "no class could have made this point, so its posterior is the prior"


class Probe(NamedTuple):
    """Each array has an entry for each class, but `risks`, which has one for each action."""

    log_likelihoods: Floats
    priors: Floats
    posterior: Floats
    risks: Floats
    action: int
    tied: bool

    def __repr__(self) -> str:
        return summary(self, "posterior", "risks", "action", tied=self.tied or None)

    @property
    def log_joint(self) -> Floats:
        return self.log_likelihoods + log(self.priors)

    @property
    def log_evidence(self) -> float:
        """ln p(x). It is -inf where no class could have made x; the posterior is then the prior."""
        return float(log_sum_exp(self.log_joint))

    @property
    def rounded_posterior(self) -> list[Decimal]:
        """The posterior with the digits that are shown."""
        return list(map(probability, self.posterior.tolist()))

    @property
    def exact_priors(self) -> list[Decimal]:
        return list(map(Decimal, self.priors.tolist()))

    @property
    def likeliest(self) -> int:
        return int(self.posterior.argmax())


def work_through(rule: Rule, log_likelihoods: Floats) -> Probe:
    """Bayes' rule worked on one point's log-likelihoods, which are (classes, 1)."""
    actions, tied = rule.decide(log_likelihoods)
    posterior = rule.posterior(log_likelihoods)[:, 0]
    numbers = log_likelihoods[:, 0], rule.priors, posterior, rule.loss @ posterior
    return Probe(*numbers, int(actions[0]), bool(tied[0]))

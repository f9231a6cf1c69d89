"""`bayes-explorer self-test`."""


def self_test() -> int:
    raise NotImplementedError

import pytest

from engine.core.glossary import glossary, terms_in


def test_each_term_is_one_sentence_and_is_found_by_each_spelling():
    for term in glossary():
        assert term.definition.endswith(".") and ". " not in term.definition
        for spelling in term.name, *term.other_spellings:
            assert terms_in(f"({spelling})") == [term]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Gaussian (QDA)", ["Gaussian", "QDA"]),
        ("if likelihood ratio > 2", ["Likelihood ratio"]),
        ("Priors × losses, and a prior", ["Prior", "Loss"]),
        ("model’s d′ 1.20", ["d′"]),
        ("Map the white rock, priority", []),
    ],
)
def test_whole_words_are_found_and_the_longest_wins(text, names):
    assert [term.name for term in terms_in(text)] == names

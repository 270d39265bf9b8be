"""The parts of the default method against plain oracles, and the whole on real corpora."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU
from translation import toy

from signloci import pairs, translation
from signloci.metrics.translation import score
from signloci.translation.phrases import arrays, confidence, ngrams
from signloci.translation.phrases.alignment import align
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.overlap import Bags
from signloci.translation.phrases.phrase_table import AlignedPair, PhraseTable
from signloci.translation.text import tokenize

SENTENCES = st.lists(st.sampled_from("abcd"), max_size=8).map(tuple)
KEYS = st.integers(0, 2**32 - 1) | st.integers(0, 9)


@given(st.dictionaries(KEYS, st.integers(0, 99)), st.lists(KEYS))
def test_a_table_is_a_dictionary(values, asked):
    table = ngrams.Table(np.array(list(values), "u4"), np.array(list(values.values()), "f4"), -1)
    asked = [*asked, *values]
    assert table[np.array(asked, "u4")].tolist() == [values.get(key, -1) for key in asked]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-9, 9))))
def test_the_best_of_each_group_are_those_of_a_plain_sort(rows):
    groups, scores = np.array(rows, int).reshape(-1, 2).T
    order = sorted(range(len(rows)), key=lambda n: -scores[n])
    wanted = [n for group in range(4) for n in [n for n in order if groups[n] == group][:2]]
    assert arrays.best(groups, scores, 2).tolist() == wanted


def chances(model, context, words):
    before = np.repeat(ngrams.keys_of(context)[None], len(words), axis=0)
    windows = ngrams.windows(before, ngrams.hashed([(word,) for word in words]))
    return np.exp(model.log_probabilities(windows))


@pytest.mark.parametrize("fewest", [1, 2])
@pytest.mark.parametrize("context", ["The cat sees", "sees a dog", "never met before"])
def test_a_language_model_is_a_distribution_and_survives_packing(context, fewest):
    texts = [tokenize(text) for _, text in toy.lines()[:40]]
    words = [*{word for text in texts for word in text}, ngrams.END]
    model = LanguageModel.count(ngrams.hashed(texts), fewest=fewest)
    found = chances(model, context.split(), words)
    # The rest is kept for unknown words.
    assert (0.8 if "never" in context else 0.98) < found.sum() <= 1
    unpacked = chances(LanguageModel.unpack(model.pack()), context.split(), words)
    assert unpacked == pytest.approx(found, rel=0.2)


def test_alignment_follows_meaning_and_not_order():
    sources = [tuple(glosses.split()) for glosses, _ in toy.lines()]
    targets = [tuple(text.strip(".").split()) for _, text in toy.lines()]
    assert all({(0, 1), (1, 4), (2, 2)} <= set(links) for links in align(sources, targets))


def test_phrases_agree_with_the_links_and_take_in_loose_words():
    pair = AlignedPair(("A", "B", "C"), ("the", "a", "c", "b"), [(0, 1), (1, 3), (2, 2)], ())
    found = PhraseTable([pair]).look_up([("A",), ("B", "C"), ("A", "B"), ("C", "A")])
    assert {phrase: each.counts for phrase, each in found.items()} == {
        ("A",): {("a",): 0.5, ("the", "a"): 0.5},
        ("B", "C"): {("c", "b"): 1},
        ("A", "B"): {},
    }


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=4))
def test_overlap_counts_are_sacrebleus(both):
    ours, theirs = (Bags.of(side) for side in zip(*both, strict=True))
    for counts, (predicted, gold) in zip(ours.against(theirs), both, strict=True):
        bleu = BLEU(tokenize="none").corpus_score([" ".join(predicted)], [[" ".join(gold)]])
        assert counts[:2, :4].tolist() == [bleu.counts, bleu.totals]


def test_the_confidence_network_learns_what_no_linear_model_can():
    inputs = np.random.default_rng(0).normal(5, 3, (2000, 2)).astype("f4")
    right = ((inputs[:, :1] > 5) ^ (inputs[:, 1:] > 5)).astype("f4")
    network = confidence.fit(inputs[:1500], right[:1500], np.ones((1500, 1), "f4"), seed=0)
    assert np.mean(network.shares(inputs[1500:]).round() == right[1500:]) > 0.9


@pytest.mark.parametrize(
    ("direction", "source", "target", "bleu", "chrf"),
    [("text2gloss", "es", "gloss", 25, 44.5), ("gloss2text", "gloss", "es", 5.5, 34)],
)
def test_isignos(data, direction, source, target, bleu, chrf):
    def lines(side):
        return (data / f"isignos/eslse_dev_{side}.txt").read_text("utf-8").splitlines()

    corpus = pairs.read([data / f"isignos/eslse_train_{side}.txt" for side in (source, target)])
    settings = translation.Settings(direction=translation.Direction(direction), convention="lse")
    predicted = translation.train(corpus.examples, settings).translate(lines(source))
    found = score(lines(target), predicted, tokenize="intl", resamples=0)
    assert found["bleu"].score > bleu
    assert found["chrf"].score > chrf

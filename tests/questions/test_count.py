"""`count`: groups, whose signing a rate is of, intervals, and what is checked."""

import numpy as np
import polars as pl
import pytest
from scipy import stats
from transcripts import invented

import signloci
from signloci import SignlociError
from signloci.corpus import intervals, tables

POINTS = '[kind="point"]'
ONE = invented("one", "S1: IX/PRON CAT/NOUN IX/DET SLEEP/VERB", "S2: YES/INTJ")
TWO = invented("two", "S1: IX/PRON DOG/NOUN")


def figures(frame, *names):
    return frame.select(names).rows()


def test_a_rate_is_of_the_groups_own_signing():
    frame = signloci.count([ONE, TWO], where=POINTS, by="participant")
    assert figures(frame, "participant", "count", "signs", "per_1000_signs", "per_minute") == [
        ("one:S1", 2, 4, 500, pytest.approx(2 / (1.9 / 60), abs=1e-3)),
        ("one:S2", 0, 1, 0, 0),
        ("two:S1", 1, 2, 500, pytest.approx(1 / (0.9 / 60), abs=1e-3)),
    ]


def test_a_label_splits_the_count_but_not_the_signing():
    frame = signloci.count([ONE, TWO], where=POINTS, by=["document", "upos"])
    assert figures(frame, "document", "upos", "count", "percent", "signs") == [
        ("one", "DET", 1, 50, 5),
        ("one", "PRON", 1, 50, 5),
        ("two", "PRON", 1, 100, 2),
    ]


def test_s1_of_one_document_is_not_s1_of_another():
    assert signloci.count([ONE, TWO])["signers"].to_list() == [3]
    assert figures(signloci.count([ONE, TWO], by="signer"), "signer", "participant", "count") == [
        ("S1", "one:S1", 4),
        ("S1", "two:S1", 2),
        ("S2", "one:S2", 1),
    ]


def test_a_named_participant_is_one_person_in_any_seat():
    one = invented("one", "A: IX CAT", participants={"A": "p7"})
    two = invented("two", "B: IX", participants={"B": "p7"})
    frame = signloci.count([one, two], where=POINTS)
    assert figures(frame, "count", "signers", "per_1000_signs_low") == [(2, 1, None)]


def test_a_chain_belongs_to_its_document():
    both = [invented("one", "A: IX//c1"), invented("two", "A: IX//c1 IX//c1")]
    frame = signloci.count(both, by="chain")
    assert figures(frame, "chain", "document", "count") == [("c1", "one", 1), ("c1", "two", 2)]


def test_overlapping_utterances_of_one_signer_count_their_time_once():
    document = invented("story", "A: IX CAT", "A: DOG RUN")
    for sign in document.signs[2:]:
        sign.start_ms, sign.end_ms = sign.start_ms - 1500, sign.end_ms - 1500
    assert signloci.table(document)["signing_ms"].sum() == pytest.approx(1400)


def test_signs_without_times_are_not_in_the_rate_a_minute(tmp_path):
    (tmp_path / "lines.txt").write_text("IX CAT IX\n")
    [row] = signloci.count([tmp_path / "lines.txt", TWO], where=POINTS).to_dicts()
    assert (row["count"], row["per_minute"]) == (3, pytest.approx(1 / (0.9 / 60), abs=1e-3))
    [row] = signloci.count(tmp_path / "lines.txt", where=POINTS).to_dicts()
    assert (row["minutes"], row["per_minute"]) == (None, None)


def test_named_queries_labels_and_bands():
    where = [
        f'before = {POINTS} [upos="NOUN"]',
        f'after = [upos="NOUN"] {POINTS}',
        'no = [gloss="NO"]',
    ]
    frame = signloci.count([ONE, TWO], where=where)
    assert figures(frame, "query", "count") == [("before", 2), ("after", 1), ("no", 0)]
    frame = signloci.count([ONE, TWO], where=f"{POINTS} b:[]", by="b.upos")
    assert figures(frame, "b.upos", "count") == [("NOUN", 2), ("VERB", 1)]
    frame = signloci.count(ONE, by="position:2,3,5")
    assert figures(frame, "position", "count") == [
        ("under 2", 1),
        ("2", 1),
        ("3 to 4", 2),
        ("5 or more", 1),
    ]


@pytest.mark.parametrize(
    ("by", "cause"),
    [("glos", "Did you mean gloss"), ("b.gloss", "label b"), ("kind,upos", "repeat --by")],
)
def test_a_wrong_column_is_an_error(by, cause):
    with pytest.raises(SignlociError, match=cause):
        signloci.count(ONE, by=by)


def test_a_count_on_a_models_labels_says_what_share_is_checked(cli, tmp_path):
    document = signloci.annotate(invented("story", "A: IX CAT IX DOG IX SLEEP IX", human=()))
    document.signs[0].human |= {"function"}
    signloci.write(document, path := tmp_path / "story.jsonl")
    where = '[kind="point" & function!=""]'
    assert signloci.count(path, where=where)["checked_percent"].to_list() == [25]
    assert "1 of 4 (25.0%)" in cli("count", path, "--where", where).stderr
    assert signloci.search(where, path)["hit_checked"].to_list() == [True, False, False, False]
    assert cli("search", where, path).stdout.count("(a model's labels)") == 3
    assert "checked_percent" not in signloci.count(path, where=POINTS).columns
    assert "Checked" not in cli("count", path, "--where", POINTS).stderr


def test_batches_change_nothing(tmp_path, monkeypatch):
    for document in ONE, TWO, invented("three", "S1: CAT/NOUN/c1 IX/PRON/c1"):
        signloci.write(document, tmp_path / f"{document.name}.jsonl")

    def answers():
        yield signloci.count(tmp_path, where=POINTS, by="upos")
        yield signloci.search(POINTS, tmp_path)
        yield signloci.table(tmp_path, rows="mentions")

    whole = [each.rows() for each in answers()]
    monkeypatch.setattr(tables, "BATCH_SIGNS", 1)
    assert [each.rows() for each in answers()] == whole


def test_t_agrees_with_scipy():
    freedom = pl.Series([*range(1, 40), 100, 10_000])
    ours = pl.select(intervals.t_quantile(pl.lit(freedom))).to_series()
    assert ours.to_list() == pytest.approx(stats.t.ppf(0.975, freedom.to_numpy()), rel=5e-4)


def interval(counts, sizes):
    """A group for each row of the two arrays, and a signer for each column."""
    groups, people = np.indices(counts.shape).reshape(2, -1)
    each = pl.DataFrame(
        {"_whose": groups, "_person": people, "_count": counts.ravel(), "_size": sizes.ravel()}
    )
    hits = each.drop("_size").filter((pl.col("_count") > 0) | (pl.col("_person") == 0))
    hits = hits.with_columns(_group="_whose")
    return intervals.rates(hits.lazy(), each.drop("_count").lazy(), is_share=True).collect()


def test_the_interval_is_wilsons_for_the_jackknifes_effective_number_of_signs():
    counts, sizes = np.array([40, 0, 9, 3, 0, 71]), np.array([200, 90, 150, 30, 400, 310])
    rate = counts.sum() / sizes.sum()
    left_out = (counts.sum() - counts) / (sizes.sum() - sizes)
    effective = rate * (1 - rate) / (5 / 6 * ((left_out - rate) ** 2).sum())
    width = stats.t.ppf(0.975, round(sizes.sum() ** 2 / (sizes**2).sum()) - 1) ** 2 / effective
    expected = sorted(np.roots([1 + width, -2 * rate - width, rate**2]))
    [found] = interval(counts[None], sizes[None]).select("_low", "_high").rows()
    assert found == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(("signers", "most"), [(3, 0.999), (8, 0.98), (40, 0.97)])
def test_intervals_cover_the_true_rate_where_signers_differ(signers, most):
    random = np.random.default_rng(signers)
    sizes = random.lognormal(6, 0.8, (1000, signers)).astype(int) + 10
    counts = random.binomial(sizes, random.beta(6, 34, sizes.shape))  # 15%, give or take 6
    found = interval(counts, sizes)
    assert 0.93 <= ((found["_low"] <= 0.15) & (found["_high"] >= 0.15)).mean() <= most
    rate = counts.sum(1) / sizes.sum(1)
    as_if_independent = abs(rate - 0.15) <= 1.96 * np.sqrt(rate * (1 - rate) / sizes.sum(1))
    assert as_if_independent.mean() < 0.6

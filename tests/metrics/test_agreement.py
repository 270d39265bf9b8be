"""Agreement between annotators, on invented signing."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from projects import add, give

from signloci import conventions, pipeline
from signloci.conventions.linearize import linearize
from signloci.document import Document, Sign, Utterance
from signloci.metrics import agreement
from signloci.support.errors import SignlociError
from signloci.workbench.store import Project

GLOSSES = ["FRAU1", "$INDEX1", "HUND1", "$INDEX1", "$INDEX2", "$INDEX1"]


def layer(chains="......", tags="......", *, human=True, name="story", glosses=GLOSSES):
    """A character a sign: `.` is not labelled, and a chain of `-` is "refers to nothing"."""
    signs = [Sign(gloss, "A", 500 * n, 500 * n + 400) for n, gloss in enumerate(glosses)]
    for sign, chain, tag in zip(signs, chains, tags, strict=False):
        sign.chain, sign.upos = (
            chain.strip(".-"),
            {"N": "NOUN", "P": "PRON", "D": "DET", ".": ""}[tag],
        )
        if human:
            sign.human = frozenset(
                f for f, mark in (("chain", chain), ("upos", tag)) if mark != "."
            )
    document = Document(name=name, utterances=[Utterance(signs, "A", 0, 3000)])
    linearize(document, conventions.load("dgs"))
    return [document]


def test_muc_and_the_conll_mean_worked_by_hand():
    found = agreement.compare(layer("aabbaa"), layer("xxyyyx"))
    # Three of four links each way; B³ is 3/4 and 7/9; CEAF-e pairs chains at 6/7 and 4/5.
    bcub = 2 * (3 / 4 * 7 / 9) / (3 / 4 + 7 / 9)
    assert (found.muc, found.points) == (75, 4)
    assert found.conll == pytest.approx(100 * (3 / 4 + bcub + (6 / 7 + 4 / 5) / 2) / 3)


@given(*[st.text("ab-.", min_size=6, max_size=6)] * 2, st.booleans())
def test_it_is_the_same_either_way_round_and_perfect_with_oneself(one, other, finished):
    forth = agreement.compare(layer(one), layer(other), finished=finished)
    back = agreement.compare(layer(other), layer(one), finished=finished)
    assert forth.figures == pytest.approx(back.figures)
    assert agreement.compare(layer(one), layer(one), finished=finished).muc in (100, None)


def test_kappa_is_nltks_over_the_signs_that_both_tagged():
    first, second = "NPNPD.", "NPNDDP"
    labels = [(who, n, tags[n]) for who, tags in enumerate((first, second)) for n in range(5)]
    found = agreement.compare(layer(tags=first), layer(tags=second))
    assert found.tags["upos"].kappa == pytest.approx(AnnotationTask(labels).kappa())
    assert (found.tags["upos"].signs, found.tags["upos"].agreed) == (5, 4)
    assert (found.muc, found.conll, found.tags["name"].kappa) == (None, None, None)


def test_a_point_not_answered_yet_is_no_disagreement_but_refers_to_nothing_is():
    behind = agreement.compare(layer("aabbaa"), layer("aa...."))
    assert (behind.muc, behind.conll, behind.points, behind.open_points) == (100, 100, 1, 3)
    assert agreement.compare(layer("aabbaa"), layer("aa.---")).muc == 40
    assert agreement.compare(layer("aabbaa"), layer("aa...."), finished=True).muc == 40


def test_a_models_labels_count_only_in_finished_work():
    drafts = [layer("aabbaa", "NPNPDP", human=False) for _ in range(2)]
    assert set(agreement.compare(*drafts).figures.values()) == {None}
    assert agreement.compare(*drafts, finished=True).muc == 100


def test_work_on_tags_alone_is_not_scored_for_chains():
    assert agreement.compare(layer("aabbaa"), layer(tags="NPNPDP"), finished=True).muc is None


def test_transcripts_are_matched_by_name_and_signs_by_time():
    first = layer("aabbaa") + layer("aaaaaa", name="second") + layer(name="third")
    second = layer("aaaaaa", name="second") + layer("aabbaa")
    second[1].utterances[0].signs.insert(0, Sign("$GEST^", "A", 0, 50))
    found = agreement.compare(first, second)
    assert (found.muc, found.documents, found.unmatched_signs) == (100, 2, 1)


def test_other_transcripts_are_refused():
    with pytest.raises(SignlociError, match="but 'FRAU1' by A in the first"):
        agreement.compare(layer(), layer(glosses=GLOSSES[::-1]))
    with pytest.raises(SignlociError, match="no document has the same name"):
        agreement.compare(layer(name="a") + layer(name="b"), layer(name="c"))


@pytest.mark.parametrize("second", ["eaf", "csv", "conllu", "conll", "jsonl"])
def test_the_command_on_exported_files_of_any_format(cli, tmp_path, second):
    paths = [tmp_path / "one.jsonl", tmp_path / f"other.{second}"]
    pipeline.write(layer("aabbaa"), paths[0])
    pipeline.write(layer("xxyyyx"), paths[1])
    assert json.loads(cli("agreement", *paths, "--json").stdout)["muc"] == 75


def test_the_command_gives_each_pair_and_the_mean_and_counts_a_models_labels(cli, tmp_path):
    paths = [tmp_path / f"{number}.jsonl" for number in range(3)]
    for path, chains in zip(paths, ("aabbaa", "xxyyyx", "aabbaa"), strict=True):
        pipeline.write(layer(chains, human=path != paths[2]), path)
    result = cli("agreement", *paths)
    assert "83.33" in next(line for line in result.stdout.splitlines() if "mean" in line)
    assert "2.jsonl: 6 labels are a model's" in result.stderr
    found = json.loads(cli("agreement", *paths, "--answered", "--json").stdout)
    assert [pair["muc"] for pair in found["pairs"]] == [75, None, None]


def test_the_command_on_a_project(cli, tmp_path):
    with Project(path := tmp_path / "team.signloci", create=True) as project:
        add(project, *layer(human=False), annotate=lambda document: None)
        for name, chains in (("first", "aabbaa"), ("second", "aabbba")):
            assert cli("agreement", path).exit_code == 1
            give(project, name, chain=dict(enumerate(chains)))
    (pair,) = json.loads(cli("agreement", path, "--json").stdout)["pairs"]
    assert (pair["annotators"], pair["muc"]) == (["first", "second"], 75)


def test_the_command_refuses_one_file_and_files_without_labels(cli, tmp_path):
    pipeline.write(layer(), path := tmp_path / "plain.jsonl")
    assert cli("agreement", path).exit_code == 2
    assert "no two annotators have labelled" in cli("agreement", path, path).stderr

"""`signloci score coref`, on invented files and on the reference scorer's."""

import json

import pytest
from invented import signed

from signloci import coref, pipeline
from signloci.experiments import dgs_coref
from signloci.metrics.coref_documents import align
from signloci.support.errors import SignlociError

STORY = "I1=1 CAT1=2 $INDEX1=2 B: YOU1=1 DOG1 $INDEX1=2"
GUESS = "I1=a CAT1=b $INDEX1=b B: YOU1=a DOG1=c $INDEX1=c"


@pytest.fixture
def scored(cli, tmp_path):
    def run(gold, predicted, *options, formats=("conll", "conll")):
        paths = [tmp_path / f"gold.{formats[0]}", tmp_path / f"predicted.{formats[1]}"]
        for documents, path in zip((gold, predicted), paths, strict=True):
            pipeline.write(signed(documents) if isinstance(documents, str) else documents, path)
        return cli("score", "coref", *paths, *options)

    return run


def figures(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("gold", ["conll", "eaf"])
@pytest.mark.parametrize("predicted", ["conll", "conllu", "csv", "jsonl", "eaf"])
def test_formats_may_be_mixed(scored, gold, predicted):
    found = figures(scored(STORY, GUESS, "--json", formats=(gold, predicted)))
    assert list(found) == ["muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mentions", "conll"]
    assert list(found["muc"].values()) == pytest.approx([200 / 3] * 3)
    assert found["mentions"]["precision"] == pytest.approx(500 / 6)


def test_the_table(scored):
    rows = [line.split() for line in scored(STORY, GUESS).stdout.splitlines()]
    assert ["MUC", "66.67", "66.67", "66.67"] in rows
    assert ["CoNLL", "mean", "70.94"] in rows


def test_documents_in_another_order(scored):
    first, second = signed(STORY, name="first"), signed("DOG1=1 $INDEX1=1", name="second")
    assert figures(scored([first, second], [second, first], "--json"))["conll"] == 100


def test_a_missing_document_is_missed_and_an_extra_one_is_not_scored(scored):
    first, second, third = (signed(STORY, name=name) for name in ("first", "second", "third"))
    result = scored([first, second], [first, third], "--json")
    assert figures(result)["muc"] == {"recall": 50, "precision": 100, "f1": pytest.approx(200 / 3)}
    assert "second: not in the prediction" in result.stderr
    assert "third: not in the gold" in result.stderr


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ("I1 CAT1 $INDEX1 B: YOU1 DOG1", "it has 5 signs, but the gold has 6"),
        ("I1 $INDEX1 B: YOU1 DOG1 $INDEX1 CAT1", "sign 2 is '$INDEX1' by A, but 'CAT1' by A"),
        ("ANT1 BEE1 COW1 B: EEL1 FOX1 $INDEX1", "sign 1 is 'ANT1' by A, but 'I1' by A"),
        ("B: I1 CAT1 $INDEX1 A: YOU1 DOG1 $INDEX1", "sign 1 is 'I1' by B, but 'I1' by A"),
        ([signed(STORY, name="x"), signed(STORY, name="y")], "no document has the same name"),
    ],
)
def test_other_signs_are_an_error(scored, predicted, message):
    result = scored(STORY, predicted)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_signs_in_another_order_are_paired_by_time():
    predicted = signed(STORY)
    predicted.utterances.reverse()
    assert list(align(signed(STORY), predicted)) == [3, 4, 5, 0, 1, 2]
    predicted.signs[0].gloss = "WE1A"
    with pytest.raises(SignlociError, match="same signs"):
        align(signed(STORY), predicted)


def test_the_other_gloss_language_is_the_same_sign():
    german = signed("KATZE1 $INDEX1")
    german.signs[0].second_gloss = "CAT1"
    assert list(align(signed("CAT1 $INDEX1"), german)) == [0, 1]


def test_a_gold_file_without_chains_is_pointed_out(scored):
    assert "gold has no chains" in scored("CAT1 $INDEX1", "CAT1=1 $INDEX1=1").stderr


def test_the_reference_scorers_files_and_a_mention_in_two_chains(cli, data):
    folder = data / "conll-scorer"
    result = cli("score", "coref", folder / "TC-A.key", folder / "TC-A-8.response", "--json")
    assert figures(result)["ceafe"]["recall"] == pytest.approx(220 / 3)
    assert "a mention in two chains" in result.stderr


@pytest.mark.parametrize("ending", ["conll", "csv"])
def test_a_system_is_scored_by_the_protocol(cli, data, tmp_path, ending):
    path, output = data / "dgs-coref" / "data.json", tmp_path / f"system.{ending}"
    gold = pipeline.read_all(path)
    predicted = [dgs_coref.unlabelled(document) for document in gold]
    for document in predicted:
        coref.resolve(document, "paper")
    pipeline.write(predicted, output)
    for view, scores in dgs_coref.score_all(gold, predicted).items():
        option = [] if view == "as released" else ["--view", view.lower()]
        found = figures(cli("score", "coref", path, output, "--json", *option))
        assert found["conll"] == pytest.approx(scores.conll)


def test_folders_are_paired_by_the_names_of_their_files(cli, tmp_path):
    for side in ("gold", "predicted"):
        for name, text in (("first", STORY), ("second", "DOG1=1 $INDEX1=1")):
            pipeline.write(signed(text, name=name), tmp_path / side / f"{name}.eaf")
    result = cli("score", "coref", tmp_path / "gold", tmp_path / "predicted", "--json")
    assert figures(result)["conll"] == 100


def test_labels_that_the_prediction_took_from_a_person_are_pointed_out(scored):
    predicted = signed("I1 CAT1=2 $INDEX1 B: YOU1 DOG1 $INDEX1")
    coref.resolve(predicted, "paper")
    assert "a person's chains" in scored(STORY, predicted, formats=("conll", "jsonl")).stderr


def test_a_prediction_without_chains_is_pointed_out(scored):
    assert "prediction has no chains" in scored("CAT1=1 $INDEX1=1", "CAT1 $INDEX1").stderr


@pytest.mark.parametrize("blank", ["NA", "nan", "-1", "None", "_"])
def test_what_programs_write_for_no_chain(cli, tmp_path, blank):
    rows = "gloss,chain\nCAT1,0\n$INDEX1,0\nDOG1,{0}\nCOW1,{0}\n".format
    (gold := tmp_path / "gold.csv").write_text(rows(""))
    (predicted := tmp_path / "predicted.csv").write_text(rows(blank))
    for paths in ((gold, predicted), (predicted, gold)):
        assert figures(cli("score", "coref", *paths, "--json"))["conll"] == 100


def test_a_view_goes_by_the_golds_glosses(cli, tmp_path):
    pipeline.write(signed(STORY), gold := tmp_path / "gold.conll")
    labels = "(1)\n(2)\n(2)\n\n(1)\n-\n(2)"
    (bare := tmp_path / "bare.conll").write_text(f"#begin document (a)\n{labels}\n#end document")
    assert figures(cli("score", "coref", gold, bare, "--view", "all", "--json"))["conll"] == 100
    assert "no DGS points" in cli("score", "coref", bare, gold, "--view", "all").stderr


def test_a_gold_that_holds_unchecked_drafts_is_pointed_out(cli, tmp_path):
    draft = pipeline.annotate(signed("CAT1=2 $INDEX1=2 B: DOG1 $INDEX1"))
    pipeline.write(draft, path := tmp_path / "draft.jsonl")
    assert "no person has checked: 1." in cli("score", "coref", path, path).stderr

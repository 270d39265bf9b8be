"""A label is a person's only if a person gave or confirmed it."""

import shutil
import subprocess

import conllu
import pytest
from by_hand import FORMATS, Sheet, opened
from documents import checked
from eafs import values

import signloci
from signloci import Sign

each_format = pytest.mark.parametrize("to", FORMATS)


@pytest.fixture
def output(given, annotate, to):
    source = given("story.csv")
    annotate(source, path := source.with_name(f"x.{to}"))
    return path


@each_format
def test_saving_changes_no_author(output):
    opened(output).label(0, "upos", "PROPN")
    opened(output).save()
    assert checked(output) == {(0, "upos"): "PROPN"}


@each_format
def test_a_retyped_gloss_or_a_moved_boundary_changes_no_author(output):
    opened(output).retype(0, "KITTEN")
    opened(output).move_end(1, 20)
    assert checked(output) == {}
    assert signloci.read(output).signs[0].lexical == "KITTEN"


@each_format
def test_typed_values_get_their_normal_form(output):
    typed = {"chain": "C3", "upos": "noun", "function": "Locative"}
    for field, value in typed.items():
        opened(output).label(4, field, value)
    assert checked(output) == {(4, "chain"): "c3", (4, "upos"): "NOUN", (4, "function"): "locative"}


def test_typed_values_get_their_normal_form_in_a_users_table_and_in_the_library(tmp_path):
    (path := tmp_path / "x.csv").write_text("gloss,upos,chain,function\nIX,noun,C3,Locative\n")
    document = signloci.demo_document()
    sign = document.signs[0]
    sign.upos, sign.chain, sign.function = "noun", "C3", "Locative"
    wanted = {(0, "chain"): "c3", (0, "upos"): "NOUN", (0, "function"): "locative"}
    assert checked(path) == checked(signloci.annotate(document)) == wanted


@pytest.mark.parametrize(
    ("to", "place"),
    [("csv", "row 7"), ("eaf", "signloci upos"), ("conllu", "SLEEP"), ("jsonl", "SLEEP at 4.0 s")],
)
def test_an_impossible_value_is_an_error_that_names_its_place(output, cli, place):
    opened(output).label(5, "upos", "VREB")
    edited = output.read_bytes()
    for source, target in (
        (output, output.with_name("y.csv")),
        (output.with_name("story.csv"), output),
    ):
        result = cli("annotate", source, "-o", target)
        assert result.exit_code == 1
        assert all(part in result.stderr for part in (output.name, place, "'VREB'", "VERB"))
    assert output.read_bytes() == edited


def test_an_impossible_value_is_an_error_in_the_library():
    document = signloci.demo_document()
    document.signs[1].upos = "VREB"
    with pytest.raises(signloci.SignlociError, match="'VREB' is not a value of upos"):
        signloci.annotate(document)


def test_people_can_see_what_is_checked(given, annotate):
    source = given("erase.csv")
    for to in FORMATS:
        annotate(source, source.with_name(f"x.{to}"))
    assert [row["checked"] for row in Sheet(source.with_name("x.csv")).read()] == ["", "referent"]
    assert list(values(source.with_name("x.eaf"), "signloci checked (gloss)").values()) == [
        "referent"
    ]
    assert source.with_name("x.conllu").read_text("utf-8").count("Checked=referent") == 1
    assert source.with_name("x.jsonl").read_text("utf-8").count('"human":["referent"]') == 1


@each_format
def test_naming_a_label_as_checked_confirms_it(output, annotate):
    tag = signloci.read(output).signs[0].upos
    opened(output).confirm(0, "UPOS")
    annotate(output.with_name("story.csv"), output)
    assert checked(output) == {(0, "upos"): tag}


@each_format
def test_a_word_under_checked_that_names_no_label_is_not_lost_in_silence(output, cli):
    opened(output).confirm(0, "yes")
    result = cli("annotate", output.with_name("story.csv"), "-o", output)
    assert result.exit_code == 1
    assert f"{output.name}, " in result.stderr
    assert "'yes' is not the name of a label" in result.stderr


def test_a_gloss_pasted_in_elan_keeps_its_labels_the_models(data):
    assert checked(data / "elan-saved/demo-recreate.eaf") == {}


def test_a_nudged_boundary_keeps_the_utterances(data):
    assert len(signloci.read(data / "elan-saved/untimed-nudged.eaf").utterances) == 3


@pytest.mark.parametrize("options", [(), ("--convention", "asl")])
def test_a_tables_own_tags_are_kept_under_any_convention(annotate, tmp_path, options):
    (source := tmp_path / "in.csv").write_text("gloss,POS\nCAT,VERB\nRUN,NOUN\n")
    annotate(source, tmp_path / "x.csv", *options)
    assert [sign.upos for sign in signloci.read(tmp_path / "x.csv").signs] == ["VERB", "NOUN"]


@pytest.mark.parametrize("names", [["all"], "all", ["UPOS"]])
def test_the_library_replaces_labels_as_the_command_does(given, names):
    assert checked(signloci.annotate(signloci.read(given("stale.csv")), replace=names)) == {}


@each_format
def test_a_verbs_arguments_come_back(annotate, tmp_path, to):
    (source := tmp_path / "in.txt").write_text("fs-ANN IX-3p:i fs-BOB IX-3p:j i:GIVE:j BOOK\n")
    annotate(source, output := tmp_path / f"x.{to}", "--convention", "asl")
    _, ann, _, bob, give, _ = signloci.read(output).signs
    assert give.link.arguments == (ann.chain, bob.chain)
    assert "" != ann.chain != bob.chain != ""
    assert checked(output) == {}


def test_a_sign_inserted_into_a_treebank_keeps_the_tree(tmp_path):
    rows = (
        "1 CAT _ NOUN _ _ 2 nsubj _ _",
        "2 EAT _ VERB _ _ 0 root _ _",
        "3 FISH _ NOUN _ _ 2 obj _ _",
    )
    (path := tmp_path / "in.conllu").write_text("\n".join(rows).replace(" ", "\t") + "\n\n")
    document = signloci.read(path)
    document.utterances[0].signs.insert(0, Sign("BIG"))
    signloci.write(document, tmp_path / "x.conllu")
    (sentence,) = conllu.parse((tmp_path / "x.conllu").read_text("utf-8"))
    tree = [(word["form"], word["head"], word["deprel"]) for word in sentence]
    assert tree == [("BIG", 3, "dep"), ("CAT", 3, "nsubj"), ("EAT", 0, "root"), ("FISH", 3, "obj")]


class TestOurTable:
    @pytest.fixture
    def to(self):
        return "csv"

    @pytest.mark.parametrize(
        ("column", "typed", "value"), [("hand", "left", "left"), ("end_ms", "450", 450)]
    )
    def test_an_edit_to_the_transcript_is_kept(self, output, annotate, column, typed, value):
        Sheet(output).label(0, column, typed)
        assert getattr(signloci.read(output).signs[0], column) == value
        annotate(output.with_name("story.csv"), output)
        assert getattr(signloci.read(output).signs[0], column) == value

    def test_another_kind_is_refused_with_the_reason(self, output):
        Sheet(output).label(0, "kind", "point")
        with pytest.raises(signloci.SignlociError, match=r"row 2.*the kind follows from the gloss"):
            signloci.read(output)

    def test_a_deleted_first_row_does_not_lose_the_translation_in_silence(self, output):
        with Sheet(output).rows() as rows:
            del rows[3]
        with pytest.raises(signloci.SignlociError, match="with it the translation"):
            signloci.read(output)

    def test_without_its_record_no_label_becomes_a_persons_unasked(self, output):
        with Sheet(output).rows() as rows:
            for row in rows:
                del row["by_model"]
        with pytest.raises(signloci.SignlociError, match="the column by_model is gone"):
            signloci.read(output)

    def test_a_spreadsheet_changes_no_gloss_and_no_author(self, given, annotate, tmp_path):
        if not (gnumeric := shutil.which("ssconvert")):
            pytest.skip("needs a spreadsheet program: install gnumeric")
        annotate(source := given("spreadsheet-traps.txt"), tmp_path / "x.csv")
        subprocess.run([gnumeric, "x.csv", "saved.csv"], cwd=tmp_path, check=True, timeout=60)
        saved = signloci.read(tmp_path / "saved.csv")
        assert [sign.gloss for sign in saved.signs] == source.read_text("utf-8").split()
        assert checked(saved) == {}


class TestTraining:
    @pytest.mark.parametrize("to", [*FORMATS, "txt", "conll"])
    @pytest.mark.parametrize("model", ["tagger", "resolver"])
    def test_drafts_are_not_gold(self, output, cli, model):
        result = cli("train", model, output, "-o", output.with_name("model"))
        assert result.exit_code == 1
        assert not output.with_name("model").exists()

    @pytest.mark.parametrize(
        ("to", "score"), [("txt", "tags"), ("conll", "tags"), ("conll", "coref")]
    )
    def test_drafts_can_be_scored(self, output, cli, score):
        gold = signloci.read(output)
        for sign in gold.signs:
            sign.human |= {"upos", "chain"}
        signloci.write(gold, path := output.with_name("gold.conllu"))
        result = cli("score", score, path, output)
        assert result.exit_code == 0, result.stderr
        assert "100" in result.stdout

    @pytest.mark.parametrize(("to", "field"), [("txt", "upos"), ("conll", "xpos")])
    def test_a_tag_corrected_in_a_draft_is_a_persons(self, output, field):
        output.write_text(output.read_text("utf-8").replace("NOUN", "PROPN", 1), "utf-8")
        assert checked(output) == {(0, field): "PROPN"}

"""The library as a notebook uses it, on the invented sample."""

import copy
import pickle

import pytest

import signloci
from signloci import Document, Sign, SignlociError, Utterance, tagging

EDITS = {
    "lexical": "OTHER",
    "upos": "SYM",
    "name": "S",
    "chain": "mine",
    "referent": "SOMEONE",
    "function": "locative",
}


@pytest.fixture
def doc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    signloci.write(signloci.demo_document(), "sample.eaf")
    return signloci.annotate(signloci.read("sample.eaf"))


@pytest.mark.parametrize("to", ["eaf", "csv", "conllu", "jsonl"])
def test_changed_and_emptied_labels_outlast_a_file_and_the_models(doc, to):
    for sign, (label, value) in zip(doc.points, EDITS.items(), strict=False):
        setattr(sign, label, value)
    doc.points[-1].upos = ""
    signloci.write(doc, f"out.{to}")
    again = signloci.annotate(signloci.read(f"out.{to}"))
    assert {
        label: getattr(s, label) for s, label in zip(again.points, EDITS, strict=False)
    } == EDITS
    assert again.points[-1].upos == ""
    assert sum(len(sign.human) for sign in again.signs) == len(EDITS) + 1


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda doc: pickle.loads(pickle.dumps(doc))])
def test_a_copy_has_edits_of_its_own(doc, copied):
    other = copied(doc)
    other.points[0].upos = "SYM"
    assert signloci.annotate(other).points[0].upos == "SYM"
    assert signloci.annotate(doc).points[0].upos == "PRON"
    assert signloci.annotate(other, replace="upos").points[0].upos == "PRON"


def test_what_a_tagger_writes_is_not_taken_for_a_persons():
    doc = signloci.demo_document()
    tagging.tag(doc)
    assert not any(sign.human for sign in signloci.annotate(doc).signs)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda doc: setattr(doc.signs[0], "gloss", "NEW"), "changed in `gloss`"),
        (lambda doc: setattr(doc.signs[0], "extra", {"note": "x"}), "changed in `extra`"),
        (lambda doc: doc.utterances[0].translations.update(fr="x"), "changed in `translations`"),
        (lambda doc: doc.utterances[0].signs.append(Sign("NEW")), "'NEW'.* was added"),
        (lambda doc: doc.utterances.pop(0), "was removed"),
    ],
)
def test_a_change_that_an_elan_file_cannot_take_is_refused(doc, edit, message):
    edit(doc)
    with pytest.raises(SignlociError, match=message):
        signloci.write(signloci.annotate(doc), "out.eaf")
    doc.source = None
    signloci.write(doc, "out.eaf")
    assert repr(signloci.read("out.eaf").utterances) == repr(doc.utterances)


def test_a_changed_gloss_is_read_again(doc):
    sign = doc.points[0]
    sign.gloss = "HOUSE"
    signloci.annotate(doc)
    assert (sign.kind, sign.lexical, sign.human) == ("lexical", "HOUSE", set())


def test_links_follow_their_signs_when_others_are_removed(doc):
    def antecedents():
        signs = doc.signs
        linked = (sign for sign in signs if sign.link and sign.link.antecedent is not None)
        return {sign: signs[sign.link.antecedent] for sign in linked}

    before, gone = antecedents(), doc.utterances.pop(0).signs
    signloci.write(doc, "out.jsonl")
    assert (
        antecedents() == {a: b for a, b in before.items() if a not in gone and b not in gone} != {}
    )


def test_a_document_built_by_hand_is_annotated():
    doc = Document(name="x", utterances=[Utterance([Sign("FRIEND"), Sign("IX"), Sign("GO")])])
    assert [sign.referent for sign in signloci.annotate(doc).points] == ["FRIEND"]


def test_a_convention_that_is_not_at_hand_is_asked_for(doc):
    doc.convention = "elsewhere"
    signloci.write(doc, "out.jsonl")
    with pytest.raises(SignlociError, match="convention of your own, 'elsewhere'"):
        signloci.annotate(signloci.read("out.jsonl"))


def test_the_input_is_safe_after_a_change_of_folder(doc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(SignlociError, match="this is the input"):
        signloci.write(doc, tmp_path / "sample.eaf")


@pytest.mark.parametrize(("field", "value"), [("upos", None), ("chain", 7), ("start_ms", 0.5)])
def test_a_value_of_the_wrong_type_is_not_written(doc, tmp_path, field, value):
    setattr(doc.signs[0], field, value)
    with pytest.raises(TypeError, match=f"{field} must be"):
        signloci.write(doc, "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


def test_wrong_arguments(doc):
    with pytest.raises(TypeError, match="expected a Document"):
        signloci.annotate("sample.eaf")
    with pytest.raises(TypeError, match="not Sign"):
        signloci.write(doc.points, "out.csv")
    with pytest.raises(SignlociError, match="no document to write"):
        signloci.write([], "out.csv")
    with pytest.raises(SignlociError, match="is a folder"):
        signloci.read(".")

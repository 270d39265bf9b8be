"""What is written comes back, and a person's edits are told from a model's labels."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from documents import documents, dumped, lines, plain, round_trip
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import signloci
from signloci import pipeline
from signloci.document import LABELS, Document, Sign, Utterance, edits
from signloci.formats import jsonl
from signloci.support.errors import SignlociError

SAMPLES = Path(__file__).parent / "samples"
UNSHRUNK = settings(phases=[Phase.generate])  # shrinking whole documents takes minutes


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


@pytest.mark.parametrize("name", ["jsonl", "conllu"])
@UNSHRUNK
@given(originals=st.lists(documents, min_size=1, max_size=2))
def test_any_documents_come_back_whole(folder, name, originals):
    assert plain(round_trip(originals, folder / f"any.{name}")) == plain(originals)


def cell(text):
    return text.strip().replace("\r\n", "\n")


def in_columns(document):
    fields = ("gloss", "signer", "id", "second_gloss", "mouthing", "role_shift")
    return [
        (
            [
                (
                    *(cell(getattr(sign, field)) for field in fields),
                    *map(sign.label, LABELS),
                    sign.start_ms,
                    sign.end_ms,
                )
                for sign in utterance.signs
            ],
            [sign.hand for sign in utterance.signs],
            (utterance.start_ms, utterance.end_ms),
            {code: cell(text) for code, text in utterance.translations.items() if cell(text)},
            {code: cell(text) for code, text in utterance.drafts.items() if cell(text)},
        )
        for utterance in document.utterances
    ]


@pytest.mark.parametrize("name", ["csv", "tsv"])
@UNSHRUNK
@given(original=documents.filter(lambda document: document.utterances))
def test_our_table_comes_back_as_far_as_its_columns_go(folder, name, original):
    for sign in original.signs:
        sign.gloss = sign.gloss.strip() or "X"
        sign.end_ms = None if sign.end_ms is None else sign.end_ms + 10**7
        sign.id = sign.id.strip() or "x"
    edits.take(original)
    (found,) = round_trip([original], folder / f"any.{name}")
    assert in_columns(found) == in_columns(original)
    assert [sign.human for sign in found.signs] == [sign.human for sign in original.signs]
    assert found.convention == original.convention


def labelled():
    cat = Sign("CAT", "A", upos="NOUN", chain="c1", referent="CAT")
    point = Sign("IX", "A", upos="PRON", chain="c1", referent="CAT", function="pronoun")
    sleeps = Sign("SLEEP", "A", upos="VERB", human=frozenset({"upos", "chain"}))
    utterance = Utterance([cat, point, sleeps], "A", drafts={"en": "The cat sleeps."})
    return Document(name="invented", utterances=[utterance], convention="plain")


@pytest.mark.parametrize("name", ["csv", "conllu"])
class TestEditing:
    def edited(self, read, name, old, new):
        text = dumped([labelled()], name).decode()
        assert old in text
        return read(f"edited.{name}", text.replace(old, new))

    def test_one_changed_label_is_a_persons_and_no_other(self, read, name):
        document = self.edited(read, name, "NOUN", "PROPN")
        assert [sign.human for sign in document.signs] == [{"upos"}, set(), {"upos", "chain"}]
        assert [sign.chain for sign in document.signs] == ["c1", "c1", ""]

    def test_annotating_again_keeps_the_edit_and_refreshes_the_rest(self, read, name):
        document = labelled()
        document.signs[1].upos = "SYM"  # what an earlier, worse model wrote
        text = dumped([document], name).decode().replace("NOUN", "INTJ")
        again = signloci.annotate(read(f"edited.{name}", text))
        assert again.signs[0].upos == "INTJ"
        assert again.signs[1].upos in ("PRON", "DET")

    def test_a_deleted_label_is_a_persons_decision(self, read, name):
        old = "Function=pronoun|" if name == "conllu" else "pronoun"
        point = self.edited(read, name, old, "").signs[1]
        assert (point.function, point.human) == ("", {"function"})

    def test_a_draft_stays_a_draft_until_a_person_rewords_it(self, read, name):
        (same,) = self.edited(read, name, "cat sleeps", "cat  sleeps").utterances
        assert (same.translations, list(same.drafts)) == ({}, ["en"])
        (reworded,) = self.edited(read, name, "sleeps", "is asleep").utterances
        assert (reworded.translations, reworded.drafts) == ({"en": "The cat is asleep."}, {})

    def test_replacing_a_chain_everywhere_counts_as_an_edit(self, read, name):
        document = self.edited(
            read, name, "c1," if name == "csv" else ".c1-", "c9," if name == "csv" else ".c9-"
        )
        assert [(sign.chain, "chain" in sign.human) for sign in document.signs[:2]] == [
            ("c9", True)
        ] * 2


@pytest.mark.parametrize("name", ["jsonl", "conllu", "csv"])
def test_files_of_version_1_still_open(name):
    document = signloci.read(SAMPLES / f"version1.{name}")
    assert (document.name, document.convention) == ("invented", "plain")
    assert lines(document) == ["CAT IX SLEEP", ""]
    assert [sign.human for sign in document.signs] == [set(), set(), {"upos", "chain"}]
    assert [(sign.chain, sign.start_ms) for sign in document.signs] == [
        ("c1", 0),
        ("c1", 500),
        ("", 1000),
    ]
    assert document.utterances[0].drafts == {"en": "The cat sleeps."}
    assert document.utterances[1].translations == {"en": "Yes."}


@pytest.mark.parametrize("name", ["jsonl", "conllu", "csv"])
def test_a_later_version_asks_for_an_upgrade(read, name):
    text = (SAMPLES / f"version1.{name}").read_text(encoding="utf-8")
    with pytest.raises(SignlociError, match="newer release"):
        read(f"later.{name}", text.replace('":1,"', '":3,"', 1))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n", "empty"),
        (b'{"gloss": "CAT"}\n', "line 1: .* not signloci's"),
        (b'{"signloci":1,"name":"a"}\n{"signloci":1,"utter', "line 2: .* cut off"),
        (b'{"signloci":1,"utterances":[{"signs":[{"gloss":3}]}]}', "gloss"),
        (b'{"signloci":1,"utterances":[{"signs":[' + b'{"twin":' * 100_000, "line 1"),
    ],
    ids=["empty", "foreign", "cut", "type", "deep"],
)
def test_bad_json_lines(content, cause):
    with pytest.raises(SignlociError, match=cause):
        jsonl.loads(content)


def test_json_lines_do_not_give_away_the_users_folders():
    document = labelled()
    document.path = "/home/ana/private/story.eaf"
    assert b"ana" not in dumped([document], "jsonl")


def test_json_lines_are_the_same_bytes_in_every_run():
    script = (
        "import sys; from signloci.document import *; from signloci.formats import jsonl\n"
        "signs = [Sign('A', human=frozenset(LABELS))]\n"
        "document = Document(name='', utterances=[Utterance(signs)])\n"
        "sys.stdout.buffer.writelines(jsonl.dump([document]))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("name", ["jsonl", "conllu.gz"])
@pytest.mark.parametrize(
    "source", ["sslc/sslc01_023.eaf", "ncslgr/biker.xml", "dgs-corpus/1413703.eaf"]
)
def test_real_transcripts_come_back_whole(data, tmp_path, source, name):
    original = signloci.annotate(
        signloci.read(data / source, pose=None if "1413" in source else False)
    )
    signloci.write(original, tmp_path / f"out.{name}")
    found = pipeline.read(tmp_path / f"out.{name}", pose=False)
    assert plain(found.utterances) == plain(original.utterances)
    for field in ("name", "convention", "language", "signers", "media", "tiers"):
        assert getattr(found, field) == getattr(original, field)

"""Annotating again after a person has changed the input, the output, or both."""

import os

import pytest
from by_hand import FORMATS, Sheet, decompose, opened
from documents import checked

import signloci
from signloci.document import LABELS, record

each_format = pytest.mark.parametrize("to", FORMATS)


@each_format
def test_a_change_to_the_input_wins_over_an_output_that_was_only_saved(given, annotate, to):
    source = given("stale.csv")
    annotate(source, output := source.with_name(f"x.{to}"))
    Sheet(source).label(1, "upos", "VERB")
    opened(output).save()
    os.utime(source, (0, 0))
    annotate(source, output)
    assert checked(output) == {(0, "upos"): "NOUN", (1, "upos"): "VERB"}


@each_format
def test_a_change_to_the_output_wins_over_an_input_that_was_only_saved(given, annotate, to):
    source = given("stale.csv")
    annotate(source, output := source.with_name(f"x.{to}"))
    opened(output).label(1, "upos", "VERB")
    os.utime(output, (0, 0))
    for _ in range(2):
        Sheet(source).save()
        assert "Conflict" not in annotate(source, output)
        assert checked(output) == {(0, "upos"): "NOUN", (1, "upos"): "VERB"}


@each_format
def test_where_both_changed_a_label_both_are_kept_until_a_person_chooses(given, annotate, to):
    source = given("stale.csv")
    annotate(source, output := source.with_name(f"x.{to}"))
    Sheet(source).label(1, "upos", "VERB")
    opened(output).label(1, "upos", "ADJ")
    for _ in range(2):
        told = annotate(source, output)
        assert "Conflict: RUN at 0.5 s has the upos 'VERB' in the input and 'ADJ'" in told
        sign = signloci.read(output).signs[1]
        assert (sign.upos, sign.label("conflict")) == ("ADJ", "upos=VERB")
    opened(output).label(1, "upos", "VERB")
    assert "Conflict" not in annotate(source, output)
    assert signloci.read(output).signs[1].label("conflict") == ""


def test_any_change_of_a_tag_in_the_input_is_noticed_beside_a_correction():
    """The record has only a short hint of the input's value."""
    for field in LABELS.values():
        assert len({record.hint(value) for value in field.values}) == len(field.values)


@each_format
def test_a_name_erased_in_the_input_survives_nowhere(given, annotate, to):
    source = given("erase.csv")
    annotate(source, output := source.with_name(f"x.{to}"))
    assert b"Marta" in output.read_bytes()
    Sheet(source).label(1, "referent", "")
    annotate(source, output)
    assert [path.name for path in source.parent.iterdir() if b"Marta" in path.read_bytes()] == []


@each_format
def test_a_name_erased_in_the_output_does_not_come_back(given, annotate, to):
    source = given("erase.csv")
    annotate(source, output := source.with_name(f"x.{to}"))
    for place, sign in enumerate(signloci.read(output).signs):
        if sign.referent == "Marta":
            opened(output).label(place, "referent", "")
    annotate(source, output)
    assert b"Marta" not in output.read_bytes()


@each_format
def test_a_participant_renamed_in_elan_leaves_no_trace(given, annotate, to):
    source = given("rename-edited.eaf")
    annotate(source, output := source.with_name(f"x.{to}"))
    assert b"OLDNAME" in source.read_bytes()
    assert b"OLDNAME" not in output.read_bytes()


@each_format
def test_a_signer_renamed_in_the_input_leaves_no_trace_and_keeps_corrections(given, annotate, to):
    source = given("story.csv")
    Sheet(source).retype(4, "I")
    annotate(source, output := source.with_name(f"x.{to}"))
    opened(output).label(2, "upos", "INTJ")
    source.write_text(source.read_text("utf-8").replace("Ana", "X1"), "utf-8")
    annotate(source, output)
    assert b"Ana" not in output.read_bytes()
    assert checked(output) == {(2, "upos"): "INTJ"}


@each_format
def test_labels_never_cross_to_another_transcript(given, annotate, to):
    source = given("story.csv")
    annotate(source, output := source.with_name(f"x.{to}"))
    opened(output).label(1, "referent", "Felix")
    told = annotate(given("other.csv"), output)
    assert checked(output) == {}
    assert f"x.backup1.{to}" in told
    assert checked(output.with_name(f"x.backup1.{to}")) == {(1, "referent"): "Felix"}


@each_format
def test_a_reworded_draft_is_kept_as_a_persons_translation(given, annotate, cli, to, tmp_path):
    model, output = tmp_path / "model", tmp_path / f"x.{to}"
    source = given("draft.csv")
    cli("train", "translator", source, "--direction", "gloss2text", "-o", model)
    annotate(source, output, "--translator", model)
    draft = signloci.read(output).utterances[0].drafts["en"].encode()
    start, *rest = output.read_bytes().rsplit(draft, 1)
    output.write_bytes(b"A cat is running.".join([start, *rest]))
    for _ in range(2):
        annotate(source, output, "--translator", model)
        first, second = signloci.read(output).utterances
        assert sorted(first.translations.values()) == ["A cat is running.", "The cat runs."]
        assert (first.drafts, list(second.drafts)) == ({}, ["en"])
    assert not list(tmp_path.glob("*backup*"))


@pytest.mark.parametrize("name", ["x.txt", "x.conll", "x.html"])
def test_a_file_that_a_person_typed_is_copied_before_it_is_replaced(given, annotate, name):
    source = given("story.csv")
    (output := source.with_name(name)).write_text("MY OWN NOTES\n")
    annotate(source, output)
    annotate(source, output)
    (backup,) = source.parent.glob("*backup*")
    assert backup.read_text() == "MY OWN NOTES\n"


@each_format
def test_decomposed_accents_change_no_author(annotate, tmp_path, to):
    (source := tmp_path / "in.txt").write_text("MÄDCHEN1 $INDEX1 MÜDE1\n", "utf-8")
    annotate(source, output := tmp_path / f"x.{to}")
    opened(output).label(2, "referent", "Zoë")
    decompose(output)
    assert checked(output) == {(2, "referent"): "Zoë"}
    annotate(source, output)
    assert checked(output) == {(2, "referent"): "Zoë"}


@each_format
def test_chain_ids_stay_when_a_new_entity_comes_first(given, annotate, to):
    source = given("story.csv")
    Sheet(source).retype(1, "HAVE")
    annotate(source, output := source.with_name(f"x.{to}"))
    dog = signloci.read(output).signs[3].chain
    Sheet(source).retype(1, "IX")
    annotate(source, output)
    signs = signloci.read(output).signs
    assert signs[3].chain == dog != ""
    assert signs[1].chain not in ("", dog)


@each_format
def test_a_confirmed_name_follows_its_gloss_when_the_input_is_anonymised(given, annotate, to):
    source = given("story.csv")
    Sheet(source).retype(0, "FELIX")
    annotate(source, output := source.with_name(f"x.{to}"))
    opened(output).confirm(0, "lexical")
    opened(output).label(6, "referent", "FELIX")
    Sheet(source).retype(0, "NAME")
    annotate(source, output)
    assert b"FELIX" not in output.read_bytes()
    assert checked(output) == {(0, "lexical"): "NAME", (6, "referent"): "NAME"}


def test_a_typed_name_that_the_input_has_lost_is_pointed_out(given, annotate):
    source = given("story.csv")
    Sheet(source).retype(0, "FELIX")
    annotate(source, output := source.with_name("x.csv"))
    Sheet(output).label(6, "referent", "Felix")
    Sheet(source).retype(0, "NAME")
    assert "The input no longer has 'Felix'" in annotate(source, output)
    assert checked(output) == {(6, "referent"): "Felix"}


def test_a_mistyped_chain_is_pointed_out_once(given, annotate):
    annotate(source := given("story.csv"), output := source.with_name("x.csv"))
    Sheet(output).label(6, "chain", "c33")
    assert "IX at 6.0 s is now alone in a new chain, 'c33'" in annotate(source, output)
    assert "alone" not in annotate(source, output)


@pytest.mark.parametrize("command", [("table",), ("search", "IX"), ("count",)])
def test_a_table_of_results_does_not_destroy_a_corrected_file(given, annotate, cli, command):
    annotate(source := given("story.csv"), output := source.with_name("x.csv"))
    Sheet(output).label(0, "upos", "PROPN")
    assert "x.backup1.csv" in cli(*command, source, "-o", output).stderr
    assert checked(output.with_name("x.backup1.csv")) == {(0, "upos"): "PROPN"}
    Sheet(output).label(0, "my coding", "yes")
    assert "x.backup2.csv" in cli(*command, source, "-o", output).stderr


@pytest.mark.parametrize("to", ["csv", "tsv", "xlsx", "parquet", "html"])
def test_an_earlier_table_of_results_is_replaced_without_a_copy(given, cli, tmp_path, to):
    for query in "IX", "CAT":
        cli("search", query, given("story.csv"), "-o", tmp_path / f"x.{to}")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["story.csv", f"x.{to}"]

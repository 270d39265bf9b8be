import gzip

import pympi
import pytest
from eafs import GERMAN, LEFT, RIGHT, STORY, aligned, eaf_text, make_eaf, referring, tier
from speach import elan as speach

import signloci
from signloci import SignlociError
from signloci.support import limits


def timeline(document):
    return [(sign.gloss, sign.start_ms, sign.end_ms) for sign in document.signs]


def grouped(document):
    return [
        (each.signer, " ".join(sign.gloss for sign in each.signs), each.translations)
        for each in document.utterances
    ]


def test_signers_hands_and_translations_are_found_by_convention(tmp_path):
    document = signloci.read(make_eaf(tmp_path / "story.eaf", STORY))
    assert (document.name, document.convention, document.language) == ("story", "dgs", "de")
    assert grouped(document) == [
        ("A", "MEIN1 KATZE1A $INDEX1 SCHLAFEN2*", {"de": "Meine Katze schläft."}),
        ("A", "$INDEX1 MÜDE1 HUND1 $INDEX1 $GEST-OFF^", {"de": "Sie ist müde, der Hund nicht."}),
    ]
    assert [sign.hand for sign in document.signs[-2:]] == ["right", "left"]


@pytest.mark.parametrize("pattern", ["dgs-corpus/*.eaf", "sslc/*.eaf", "elan-other/MB*.eaf"])
def test_glosses_and_times_agree_with_pympi(data, pattern):
    paths = sorted(data.glob(pattern))
    assert paths
    for path in paths:
        document, theirs = signloci.read(path, pose=False), pympi.Elan.Eaf(str(path))
        names = [name for name, role in document.tiers.items() if role.startswith("gloss")]
        expected = [row[:3] for name in names for row in theirs.get_annotation_data_for_tier(name)]
        signs = [each for sign in document.signs for each in (sign, sign.twin) if each]
        assert sorted((sign.start_ms, sign.end_ms, sign.gloss) for sign in signs) == sorted(
            row for row in expected if row[2].strip()
        )


def test_child_tiers_agree_with_speach(data):
    path = data / "dgs-corpus" / "1418836-15524810-15550340.eaf"
    english = {
        annotation.ref_id: annotation.text
        for each in speach.read_eaf(str(path))
        if each.ID.startswith("Lexeme_Sign")
        for annotation in each
    }
    assert {sign.id: sign.second_gloss for sign in signloci.read(path, pose=False).signs} == english


def test_time_subdivisions_without_values_divide_their_parent_evenly(tmp_path):
    parts = [aligned("x", "ts1", "u", "CAT"), aligned("y", "u", "v", "SLEEP")]
    parts.append(aligned("z", "v", "ts2", "LONG"))
    path = make_eaf(
        tmp_path / "t.eaf",
        {"translation": [(300, 1200, "The cat sleeps long.")]},
        slots={"u": None, "v": None},
        tiers=tier("gloss", parts, "times", "translation"),
    )
    assert timeline(signloci.read(path)) == [
        ("CAT", 300, 600),
        ("SLEEP", 600, 900),
        ("LONG", 900, 1200),
    ]


def test_symbolic_subdivisions_several_tiers_deep_follow_their_links(tmp_path):
    parts = [referring("two", "clause", "SLEEP", previous="one"), referring("one", "clause", "CAT")]
    path = make_eaf(
        tmp_path / "t.eaf",
        {"translation": [(0, 1000, "The cat sleeps.")]},
        tiers=tier("clauses", [referring("clause", "a1", "")], "one", "translation")
        + tier("gloss", parts, "parts", "clauses")
        + tier("POS", [referring("tag", "two", "V")], "one", "gloss"),
    )
    document = signloci.read(path)
    assert timeline(document) == [("CAT", 0, 500), ("SLEEP", 500, 1000)]
    assert [(sign.xpos, sign.human) for sign in document.signs] == [("", set()), ("V", {"xpos"})]


def test_an_empty_annotation_does_not_shift_the_values_after_it(tmp_path):
    path = make_eaf(tmp_path / "t.eaf", {"gloss": [(0, 1, "A"), (1, 2, ""), (2, 3, "B")]})
    assert timeline(signloci.read(path)) == [("A", 0, 1), ("B", 2, 3)]


def test_times_need_not_be_integers(tmp_path):
    path = make_eaf(tmp_path / "t.eaf", {"gloss": [("10.4", "20.6", "CAT")]})
    assert timeline(signloci.read(path)) == [("CAT", 10, 21)]


def test_a_dangling_reference_is_reported_and_stays_in_the_file(tmp_path):
    glosses = [aligned("x", "s", "e", "CAT"), aligned("y", "e", "gone", "LOST")]
    path = make_eaf(tmp_path / "t.eaf", slots={"s": 0, "e": 9}, tiers=tier("gloss", glosses))
    document = signloci.read(path, pose=False)
    assert timeline(document) == [("CAT", 0, 9)]
    assert "1 annotations on 'gloss' were not read" in document.notes[0]
    signloci.write(document, tmp_path / "out.eaf")
    assert b"LOST" in (tmp_path / "out.eaf").read_bytes()


def test_glosses_across_and_outside_utterances(tmp_path):
    spans = {
        "translation": [(0, 1000, "One."), (1000, 2000, "Two."), (9000, 9500, "Unglossed.")],
        "gloss": [
            (100, 200, "A"),
            (900, 1400, "B"),
            (3000, 3200, "C"),
            (3300, 3400, "D"),
            (6000, 6100, "E"),
        ],
    }
    document = signloci.read(make_eaf(tmp_path / "t.eaf", spans))
    assert [(glosses, *text.values()) for _, glosses, text in grouped(document)] == [
        ("A", "One."), ("B", "Two."), ("C D",), ("E",), ("", "Unglossed."),
    ]  # fmt: skip


def test_translation_tiers_with_different_counts_and_a_signer_without_glosses(tmp_path):
    spans = STORY | {
        "Translation_into_English_A": [(0, 900, "My cat"), (900, 2000, "sleeps.")],
        "Deutsche_Übersetzung_B": [(5000, 6000, "Ach so.")],
    }
    document = signloci.read(make_eaf(tmp_path / "t.eaf", spans))
    assert document.utterances[0].translations["en"] == "My cat sleeps."
    assert grouped(document)[-1] == ("B", "", {"de": "Ach so."})


def test_a_free_translation_is_preferred_to_a_literal_one(tmp_path):
    spans = {"LitTransl": [(0, 9, "cat sleep")], "FreeTransl": [(0, 9, "The cat sleeps.")]}
    document = signloci.read(make_eaf(tmp_path / "t.eaf", spans | {"RH-IDgloss": [(0, 9, "CAT")]}))
    assert list(document.utterances[0].translations.values()) == ["The cat sleeps."]


OWN_NAMES = {
    "Ana R": [(0, 400, "CAT")],
    "Ben R": [(2000, 2400, "DOG")],
    "Ben L": [(2500, 2900, "TREE")],
    "Notes": [(0, 900, "A cat."), (2000, 2900, "A dog by a tree.")],
}


def test_options_name_tiers_and_one_translation_tier_serves_both_signers(tmp_path):
    people = {"Ana R": "p1", "Ben R": "p2", "Ben L": "p2"}
    path = make_eaf(tmp_path / "t.eaf", OWN_NAMES, participants=people)
    document = signloci.read(path, right=["ana r", "Ben R"], left="Ben L", translation="Notes")
    assert grouped(document) == [
        ("p1", "CAT", {"und": "A cat."}),
        ("p2", "DOG TREE", {"und": "A dog by a tree."}),
    ]


def test_without_participants_signers_follow_the_order_of_the_options(tmp_path):
    path = make_eaf(tmp_path / "t.eaf", OWN_NAMES)
    document = signloci.read(path, right=["Ben R", "Ana R"], left="Ben L")
    assert [(sign.signer, sign.gloss) for sign in document.signs] == [
        ("B", "CAT"),
        ("A", "DOG"),
        ("A", "TREE"),
    ]


def test_a_monologue_keeps_its_signer_when_the_options_also_name_absent_tiers(tmp_path):
    path = make_eaf(tmp_path / "t.eaf", {"Ben R": OWN_NAMES["Ben R"], "Ben L": OWN_NAMES["Ben L"]})
    document = signloci.read(path, right=["Ana R", "Ben R"], left=["Ana L", "Ben L"])
    assert len({sign.signer for sign in document.signs}) == 1


def test_our_output_remembers_the_tiers_that_were_named(tmp_path):
    document = signloci.read(make_eaf(tmp_path / "t.eaf", OWN_NAMES), right="Ben R", left="Ben L")
    signloci.write(document, tmp_path / "out.eaf")
    assert grouped(signloci.read(tmp_path / "out.eaf")) == grouped(document)


def test_each_recording_keeps_its_time_origin_and_signer(tmp_path):
    header = "".join(
        f'<MEDIA_DESCRIPTOR MEDIA_URL="file:///v/{name}" MIME_TYPE="video/mp4" '
        f'TIME_ORIGIN="{origin}"/>'
        for name, origin in (("s_1a1.mp4", 120), ("s_1c.mp4", 0))
    )
    media = signloci.read(make_eaf(tmp_path / "t.eaf", STORY, header=header)).media
    assert [(each.signer, each.origin_ms) for each in media] == [("A", 120), ("", 0)]


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "utf-8-sig"])
def test_other_encodings_and_gzip_read_the_same(tmp_path, encoding):
    declared = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    path = tmp_path / "STORY.EAF.gz"
    path.write_bytes(gzip.compress((declared + eaf_text(STORY)).encode(encoding)))
    assert grouped(signloci.read(path)) == grouped(
        signloci.read(make_eaf(tmp_path / "s.eaf", STORY))
    )


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
BAD = {
    "empty": ("", "the file is empty"),
    "cut off": (eaf_text(STORY)[:900], "line 1: the XML is cut off or damaged"),
    "not XML": ("gloss,translation", "the XML is cut off or damaged"),
    "not ELAN": ("<html/>", "not an ELAN file"),
    "no gloss tier": (
        eaf_text({"Mine": [(0, 1, "A")], "Notes": [(0, 1, "x")]}),
        "among 'Mine', 'Notes'",
    ),
    "no annotations": (eaf_text({"default": []}), "no annotations"),
    "no glosses": (eaf_text({RIGHT: [], GERMAN: [(0, 1, "x")]}), "there are no glosses on"),
    "bad time": (eaf_text({RIGHT: [("soon", 1, "A")]}), "a time is not a number"),
    "same id": (eaf_text(STORY).replace('"a4"', '"a3"'), "the same id"),
    "same id on two tiers": (eaf_text(STORY).replace('"a11"', '"a3"'), "the same id"),
    "same tier": (eaf_text(STORY).replace(LEFT, RIGHT), "two tiers have the same name"),
    "no id": (eaf_text(STORY).replace('ANNOTATION_ID="a4"', ""), "has no ANNOTATION_ID"),
    "loop": (eaf_text(tiers=tier(RIGHT, [referring("x", "x", "A")], "one", RIGHT)), "form a loop"),
    "too deep": (eaf_text(STORY, end="<a>" * 300 + "</a>" * 300), "depth"),
    "entity bomb": (
        f'<!DOCTYPE x [<!ENTITY e0 "ha">{LAUGHS}]>' + eaf_text(STORY).replace("HUND1", "&e9;"),
        "entit",
    ),
    "newer": (
        eaf_text(STORY, header='<PROPERTY NAME="signloci">{"version":99}</PROPERTY>'),
        "newer release",
    ),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_gets_one_error_and_nothing_is_written(tmp_path, cli, case):
    text, cause = BAD[case]
    path = tmp_path / "bad.eaf"
    path.write_text(text, encoding="utf-8")
    result = cli("annotate", path, "-o", tmp_path / "out.eaf")
    assert result.exit_code == 1
    assert result.stderr.startswith(str(path))
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) == 2
    assert list(tmp_path.iterdir()) == [path]


def test_an_external_entity_is_not_read(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("HIDDEN")
    path = tmp_path / "t.eaf"
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    path.write_text(doctype + eaf_text(STORY).replace("HUND1", "&e;"), encoding="utf-8")
    with pytest.raises(SignlociError, match="entities") as caught:
        signloci.read(path)
    assert "HIDDEN" not in str(caught.value)


def test_a_misnamed_tier_lists_the_tiers_that_there_are(tmp_path):
    with pytest.raises(SignlociError, match="no tier 'RH' among 'Ana R', 'Ben R'"):
        signloci.read(make_eaf(tmp_path / "t.eaf", OWN_NAMES), right="RH")


def test_files_past_the_size_limit_are_refused_packed_or_not(tmp_path):
    plain, packed = tmp_path / "t.eaf", tmp_path / "t.eaf.gz"
    with plain.open("wb") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    packed.write_bytes(
        gzip.compress(bytes(limits.MEGABYTE)) * (limits.FILE_BYTES // limits.MEGABYTE + 1)
    )
    for path in (plain, packed):
        with pytest.raises(SignlociError, match="larger than the limit of 256 MB"):
            signloci.read(path)


def test_a_short_sign_within_a_long_one_may_belong_to_the_utterance_before(tmp_path):
    spans = {
        "Gloss RH": [(800, 1900, "LONG"), (1900, 2000, "LAST")],
        "Gloss LH": [(850, 950, "SHORT")],
        "Translation": [(0, 1000, "One."), (1000, 2000, "Two.")],
    }
    document = signloci.read(make_eaf(tmp_path / "t.eaf", spans), pose=False)
    found = [[sign.gloss for sign in each.signs] for each in document.utterances]
    assert found == [["SHORT"], ["LONG", "LAST"]]

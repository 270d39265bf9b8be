import os
from pathlib import Path

import pympi
import pytest
from eafs import (
    GERMAN,
    RIGHT,
    STORY,
    add_tier,
    aligned,
    correct,
    make_eaf,
    ours,
    referring,
    tier,
    values,
)
from lxml import etree
from speach import elan as speach

import signloci
from signloci import SignlociError

FIRST_POINT, SECOND_POINT, DOG = "a5", "a7", "a9"


@pytest.fixture(scope="module")
def schema(data):
    return etree.XMLSchema(etree.parse(data / "elan-schema" / "EAFv3.0.xsd"))


@pytest.fixture
def annotated(tmp_path):
    path = tmp_path / "out.eaf"
    signloci.write(signloci.annotate(signloci.read(make_eaf(tmp_path / "story.eaf", STORY))), path)
    return path


def again(path, **options):
    signloci.write(signloci.annotate(signloci.read(path), **options), path, overwrite=True)


def without_ours(path):
    """Every element and attribute, but for what we add."""
    root = etree.parse(path).getroot()
    ours = (
        "TIER[starts-with(@LINGUISTIC_TYPE_REF, 'signloci-')]",
        "LINGUISTIC_TYPE[starts-with(@LINGUISTIC_TYPE_ID, 'signloci-')]",
        "CONSTRAINT[@STEREOTYPE='Symbolic_Association' and starts-with(@DESCRIPTION, 'One value')]",
        "HEADER/PROPERTY[starts-with(@NAME, 'signloci') or @NAME='lastUsedAnnotationId']",
    )
    for element in root.xpath(" | ".join(ours)):
        element.getparent().remove(element)
    for media in root.iter("MEDIA_DESCRIPTOR"):
        if link := media.get("RELATIVE_MEDIA_URL"):
            media.set("RELATIVE_MEDIA_URL", os.path.normpath(path.resolve().parent / link))
    return [(each.tag, dict(each.attrib), each.text) for each in root.iter()]


def test_the_new_tiers_say_what_a_point_refers_to(tmp_path):
    document = signloci.annotate(
        signloci.read(make_eaf(tmp_path / "s.eaf", STORY)), resolver="paper"
    )
    signloci.write(document, path := tmp_path / "out.eaf")
    assert values(path, ours("lexical"))["a4"] == "KATZE"
    assert values(path, ours("upos"))["a4"] == "NOUN"
    assert values(path, ours("chain"))[FIRST_POINT] == values(path, ours("chain"))["a4"]
    assert values(path, ours("referent"))[FIRST_POINT] == "KATZE1A"
    assert "P_NounPhrase +0.50" in values(path, ours("relations"))[FIRST_POINT]


@pytest.mark.parametrize(
    "name",
    [
        "dgs-corpus/1418836-15524810-15550340.eaf",
        "sslc/sslc01_112.eaf",
        "elan-other/MBCB1c2a.eaf",
        "elan-other/ncslgr_sample.eaf",
    ],
)
def test_real_files_keep_everything_and_stay_as_valid_as_they_were(data, tmp_path, schema, name):
    source, path = data / name, tmp_path / "out.eaf"
    document = signloci.annotate(signloci.read(source, pose=False))
    signloci.write(document, path)
    assert without_ours(path) == without_ours(source)
    faults = []
    for each in (source, path):
        schema.validate(etree.parse(each))
        faults.append(sorted(error.message for error in schema.error_log))
    assert faults[0] == faults[1]
    loaded = pympi.Elan.Eaf(str(path), suppress_version_warning=True)
    names = [name for name in loaded.get_tier_names() if name.startswith("signloci chain")]
    chains = [row[2] for name in names for row in loaded.get_annotation_data_for_tier(name)]
    assert sorted(chains) == sorted(sign.chain for sign in document.signs if sign.chain) != []


def test_what_other_libraries_drop_is_kept(tmp_path, schema):
    end = (
        '<CONTROLLED_VOCABULARY CV_ID="cv"><CV_ENTRY_ML CVE_ID="e1"><CVE_VALUE LANG_REF="de">x'
        "</CVE_VALUE></CV_ENTRY_ML></CONTROLLED_VOCABULARY><!-- a remark -->"
        '<REF_LINK_SET LINK_SET_ID="set"><CROSS_REF_LINK REF_LINK_ID="l" REF1="a4" REF2="a5"/>'
        '</REF_LINK_SET><EXTERNAL_REF EXT_REF_ID="er1" TYPE="ecv" VALUE="urn:x"/>'
    )
    source = make_eaf(tmp_path / "s.eaf", STORY, end=end)
    text = source.read_text("utf-8").replace(
        '"a4" T', '"a4" CVE_REF="e1" EXT_REF="er1" LANG_REF="de" T'
    )
    source.write_text(
        text.replace("<CONSTRAINT ", '<LANGUAGE LANG_ID="de"/><CONSTRAINT ', 1), "utf-8"
    )
    schema.assertValid(etree.parse(source))
    signloci.write(signloci.annotate(signloci.read(source)), tmp_path / "out.eaf")
    assert without_ours(tmp_path / "out.eaf") == without_ours(source)
    schema.assertValid(etree.parse(tmp_path / "out.eaf"))


def test_speach_reads_our_tiers(annotated):
    loaded = speach.read_eaf(str(annotated))
    assert [each.text for each in loaded[ours("lexical")]][1] == "KATZE"


@pytest.mark.parametrize("stated", ["", "3", "700", "many"])
def test_new_ids_are_unused_and_elans_counter_is_raised(tmp_path, stated):
    header = f'<PROPERTY NAME="lastUsedAnnotationId">{stated}</PROPERTY>' if stated else ""
    odd = tier(
        "notes", [aligned("no-digits", "ts1", "ts2", "x"), aligned("a40", "ts3", "ts4", "y")]
    )
    source = make_eaf(tmp_path / "s.eaf", STORY, header=header, tiers=odd)
    signloci.write(signloci.annotate(signloci.read(source)), tmp_path / "out.eaf")
    tree = etree.parse(tmp_path / "out.eaf")
    ids = tree.xpath("//@ANNOTATION_ID")
    new = [int(id[1:]) for id in set(ids) - set(etree.parse(source).xpath("//@ANNOTATION_ID"))]
    assert len(set(ids)) == len(ids)
    assert min(new) == (701 if stated == "700" else 41)
    assert tree.xpath("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']/text()") == [str(max(new))]


def test_a_second_run_changes_no_tier(annotated):
    before = [etree.tostring(each) for each in etree.parse(annotated).iter("TIER")]
    again(annotated)
    assert [etree.tostring(each) for each in etree.parse(annotated).iter("TIER")] == before


def test_converting_keeps_what_a_model_wrote_and_that_a_model_wrote_it(annotated, tmp_path):
    signloci.write(signloci.read(annotated), copy := tmp_path / "copy.eaf")
    for field in ("chain", "confidence", "relations"):
        assert values(copy, ours(field)) == values(annotated, ours(field)) != {}
    assert not any(sign.human for sign in signloci.read(copy).signs)


def test_a_second_run_replaces_the_models_values_and_keeps_a_persons(annotated):
    correct(annotated, ours("upos"), "a8", "INTJ")
    correct(annotated, ours("lexical"), "a4", "KATER")
    correct(annotated, ours("relations"), SECOND_POINT, "ask the signer")
    correct(annotated, ours("chain"), "a10", None)
    correct(annotated, RIGHT, DOG, "PFERD2")
    for _ in range(2):
        again(annotated, resolver="paper")
        assert values(annotated, ours("upos"))["a8"] == "INTJ"
        assert values(annotated, ours("lexical"))["a4"] == "KATER"
        assert values(annotated, ours("lexical"))[DOG] == "PFERD"
        assert values(annotated, ours("relations"))[SECOND_POINT] == "ask the signer"
        assert "P_NounPhrase" in values(annotated, ours("relations"))[FIRST_POINT]
        assert "a10" not in values(annotated, ours("chain"))
    again(annotated, replace="upos")
    assert values(annotated, ours("upos"))["a8"] != "INTJ"
    assert values(annotated, ours("lexical"))["a4"] == "KATER"


@pytest.mark.parametrize("resolver", ["loci", "paper"])
def test_a_point_moved_to_another_chain_stays_with_that_chain(annotated, resolver):
    correct(annotated, ours("chain"), "a10", values(annotated, ours("chain"))["a4"])
    again(annotated, resolver=resolver)
    chains = values(annotated, ours("chain"))
    assert chains["a10"] == chains["a4"]


def test_a_renamed_tier_is_still_ours_and_a_tier_below_it_keeps_its_parent(annotated, schema):
    (id,) = etree.parse(annotated).xpath(
        "TIER[@TIER_ID=$name]/*/*[@ANNOTATION_REF='a5']/@ANNOTATION_ID", name=ours("confidence")
    )
    add_tier(annotated, tier("why", [referring("w", id, "unsure")], "one", ours("confidence")))
    annotated.write_bytes(annotated.read_bytes().replace(b"signloci confidence", b"sureness"))
    document = signloci.read(annotated)
    document.signs[2].confidence = None
    signloci.write(document, annotated, overwrite=True)
    assert b"signloci confidence" not in annotated.read_bytes()
    schema.assertValid(etree.parse(annotated))


def test_a_correction_to_the_corpuss_own_tag_is_not_hidden_by_a_copy(tmp_path):
    tags = tier("POS", [referring("t", "a1", "Noun")], "one", "gloss")
    path = make_eaf(tmp_path / "s.eaf", {"gloss": [(0, 9, "WALK")]}, tiers=tags)
    again(path)
    correct(path, "POS", "a1", "Verb")
    assert signloci.read(path).signs[0].xpos == "Verb"


def test_drafts_get_a_tier_and_a_corrected_one_is_kept(annotated, schema):
    def draft(text):
        document = signloci.read(annotated)
        for utterance in document.utterances:
            utterance.drafts = {"en": text}
        signloci.write(document, annotated, overwrite=True)
        return values(annotated, "signloci draft (en A)")

    first, second = draft("Cat.")
    correct(annotated, "signloci draft (en A)", first, "My cat is asleep.")
    assert draft("Dog.") == {first: "My cat is asleep.", second: "Dog."}
    assert list(values(annotated, GERMAN).values()) == [text for _, _, text in STORY[GERMAN]]
    read = signloci.read(annotated).utterances
    assert (read[0].translations["en"], read[0].drafts) == ("My cat is asleep.", {})
    assert ("en" in read[1].translations, read[1].drafts) == (False, {"en": "Dog."})
    schema.assertValid(etree.parse(annotated))


def test_the_header_holds_no_copy_of_a_label(annotated):
    assert b"KATZE" not in etree.tostring(etree.parse(annotated).find("HEADER"))


def test_the_input_is_not_overwritten_unless_asked(tmp_path):
    path = make_eaf(tmp_path / "s.eaf", STORY)
    before = path.read_bytes()
    with pytest.raises(SignlociError, match="this is the input"):
        signloci.write(signloci.read(path), tmp_path / "sub" / ".." / "s.eaf")
    assert path.read_bytes() == before


def test_version_1_of_our_tiers_opens():
    """The sample is frozen: later releases must read it as it is."""
    document = signloci.read(Path(__file__).with_name("version-1.eaf"))
    point = document.signs[2]
    assert (point.gloss, point.referent, point.human) == ("$INDEX1", "KATZE1A", set())
    assert (document.signs[5].upos, document.signs[5].human) == ("INTJ", {"upos"})
    assert (document.signs[7].chain, document.signs[7].human) == ("", {"chain"})
    assert [each.drafts for each in document.utterances] == [{"en": "Cat."}, {}]
    first, second = signloci.read_all(Path(__file__).with_name("version-1-fresh.eaf"))
    assert [(sign.gloss, sign.start_ms, sign.extra) for sign in first.signs] == [
        ("CAT", None, {"note": "big"}),
        ("SLEEP", None, None),
    ]
    assert (second.name, second.utterances[0].translations) == ("two", {"en": "A dog."})


def test_writing_one_document_twice_gives_the_same_file(tmp_path):
    document = signloci.annotate(signloci.read(make_eaf(tmp_path / "in.eaf", STORY), pose=False))
    for name in ("first.eaf", "second.eaf"):  # the first takes the tree that was read
        signloci.write(document, tmp_path / name)
    assert (tmp_path / "first.eaf").read_bytes() == (tmp_path / "second.eaf").read_bytes()
    assert b"<?signloci" not in (tmp_path / "first.eaf").read_bytes()

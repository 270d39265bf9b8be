import pytest
from documents import lines
from lxml import etree

import signloci
from signloci.document import Hand
from signloci.support.errors import SignlociError

DATABASE = """<SIGNSTREAM-DATABASE>
<PARTICIPANTS><PARTICIPANT ID="0" LABEL="Kim"/></PARTICIPANTS>
<CODING-SCHEME>
<FIELD ID="1" NAME="main gloss"/><FIELD ID="2" NAME="non-dominant hand gloss"/>
<FIELD ID="3" NAME="POS"><VALUE ID="0" NAME="Noun"/><VALUE ID="1" NAME="Verb"/></FIELD>
<FIELD ID="4" NAME="Non-dominant POS"><VALUE ID="0" NAME="Pronoun"/></FIELD>
<FIELD ID="5" NAME="English translation"/><FIELD ID="6" NAME="eye brows"/>
</CODING-SCHEME>
<UTTERANCES>
<UTTERANCE ID="1" S="5000" E="6000"><MEDIA-REF ID="8"/><SEGMENT PARTICIPANT-ID="0">
<TRACK FID="1"><A S="100" E="400">SLEEP</A></TRACK>
<TRACK FID="2"><A S="100" E="400">SLEEP</A></TRACK>
</SEGMENT></UTTERANCE>
<UTTERANCE ID="2" S="1000" E="3000"><MEDIA-REF ID="7"/><MEDIA-REF ID="8"/>
<SEGMENT PARTICIPANT-ID="0">
<TRACK FID="6"><A S="0" E="900" VID="1"/></TRACK>
<TRACK FID="1"><A S="0" E="300">CAT</A><A S="300" E="500" VID="400000"/>
<A S="900" E="1200">COME</A></TRACK>
<TRACK FID="2"><A S="500" E="800">IX-3p:i</A></TRACK>
<TRACK FID="3"><A S="0" E="330" VID="0"/><A S="900" E="1200" VID="1"/></TRACK>
<TRACK FID="4"><A S="500" E="800" VID="0"/></TRACK>
<TRACK FID="5"><A S="0" E="2000">The cat came.</A></TRACK>
</SEGMENT></UTTERANCE>
</UTTERANCES></SIGNSTREAM-DATABASE>"""


def test_utterances_in_time_order_with_times_hands_and_tags(read):
    document = read("story.xml", DATABASE)
    assert document.convention == "asl"
    assert [(each.gloss, each.start_ms, each.hand, each.xpos) for each in document.signs] == [
        ("CAT", 1000, Hand.DOMINANT, "Noun"),
        ("IX-3p:i", 1500, Hand.NON_DOMINANT, "Pronoun"),
        ("COME", 1900, Hand.DOMINANT, "Verb"),
        ("SLEEP", 5100, Hand.BOTH, ""),
    ]
    assert document.signs[0].human == {"xpos"}
    first = document.utterances[0]
    assert (first.signer, first.translations) == ("Kim", {"en": "The cat came."})


def test_clips_on_their_own_clocks_share_no_sign(read):
    clips = DATABASE.replace(
        'S="5000" E="6000"><MEDIA-REF ID="8"', 'S="1800" E="2800"><MEDIA-REF ID="9"'
    )
    clips = clips.replace(
        '<TRACK FID="2"><A S="100" E="400">SLEEP', '<TRACK FID="2"><A S="100" E="400">COME'
    )
    assert lines(read("clips.xml", clips)) == ["SLEEP COME", "CAT IX-3p:i COME"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DATABASE[:400], "cut off"),
        ("<ANNOTATION_DOCUMENT/>", "not a SignStream"),
        (DATABASE.replace('S="900"', 'S="x"'), "line 18: the times"),
        (DATABASE.replace("gloss", "other"), "no glosses"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + DATABASE.replace("CAT", "&b;"), "entities"),
    ],
    ids=["cut", "other XML", "time", "no gloss", "entity"],
)
def test_bad_input(read, text, cause):
    with pytest.raises(SignlociError, match=cause):
        read("bad.xml", text)


def test_every_real_gloss_is_read(data):
    paths = sorted((data / "ncslgr").glob("*.xml"))
    assert len(paths) == 31
    for path in paths:
        typed = etree.parse(path).xpath("//TRACK[@FID=10000 or @FID=10001]/A/text()")
        signs = signloci.read(path, pose=False).signs
        found = [each.gloss for sign in signs for each in (sign, sign.twin) if each]
        assert sorted(found) == sorted(gloss.strip() for gloss in typed if gloss.strip())


def test_role_shift_other_fields_and_what_was_not_read(read):
    text = DATABASE.replace(
        "</CODING-SCHEME>",
        '<FIELD ID="7" NAME="role shift"><VALUE ID="1" NAME="cat"/></FIELD></CODING-SCHEME>',
    ).replace(
        '<TRACK FID="6"><A S="0" E="900" VID="1"/>',
        '<TRACK FID="7"><A S="450" E="1300" VID="1"/></TRACK>'
        '<TRACK FID="6"><A S="0" E="900">up</A>',
    )
    document = read("story.xml", text)
    assert [sign.role_shift for sign in document.signs] == ["", "cat", "cat", ""]
    assert document.unread == ["eye brows"]
    document = read("story.xml", text, tier="Eye Brows", pause=0.2)
    assert [(t.name, t.signer, t.spans) for t in document.other_tiers] == [
        ("Eye Brows", "Kim", [(1000, 1900, "up")])
    ]
    assert (lines(document), document.unread) == (["CAT", "IX-3p:i COME", "SLEEP"], [])
    assert read("story.xml", text, role_shift="eye brows").signs[0].role_shift == "up"
    with pytest.raises(SignlociError, match="no field 'RS' among 'main gloss'"):
        read("story.xml", text, role_shift="RS")


def test_a_named_field_keeps_its_language_and_an_ignored_one_is_not_read(read):
    document = read("story.xml", DATABASE, translation="English translation", ignore="POS")
    assert document.utterances[0].translations == {"en": "The cat came."}
    assert (document.signs[0].xpos, "POS" in document.unread) == ("", True)

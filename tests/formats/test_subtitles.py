"""SRT and WebVTT. All the signing is invented."""

import pytest
from documents import lines

from signloci import SignlociError

SRT = "1\n00:00:00,000 --> 00:00:00,400\nOTTER\n\n2\n00:00:00,500 --> 00:00:00,900\nIX\n\n"
SRT += "3\n00:01:00,000 --> 00:01:00,500\n3\n"
VTT = """WEBVTT - a story
Kind: captions

NOTE checked
by Ana

first
00:00.000 --> 00:00.400 align:start
<c.yellow>OTTER</c>

second
00:00:00.500 --> 00:00:00.900
<i>IX</i>

01:00.000 --> 01:00.500
3
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", SRT),
        ("a.SRT", SRT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.srt", SRT.replace("\n\n", "\n").replace("OTTER", "{\\an8}<b>OTTER</b>")),
        ("a.srt", SRT.replace(",", ".").encode("utf-16")),
        ("a.vtt", VTT),
    ],
    ids=range(5),
)
def test_a_cue_a_sign(read, name, content):
    document = read(name, content)
    assert [(sign.gloss, sign.start_ms, sign.end_ms) for sign in document.signs] == [
        ("OTTER", 0, 400),
        ("IX", 500, 900),
        ("3", 60_000, 60_500),
    ]
    assert lines(document) == ["OTTER IX", "3"]
    assert len(read(name, content, pause=0.1).utterances) == 3


def test_a_cue_an_utterance_with_its_signers(read):
    text = "WEBVTT\n\n00:01.000 --> 00:03.000\n<v Ana>PEK&gt;x CAT\nRUN<x></v> <v Bo>YES\n"
    found = read("a.vtt", text).utterances
    assert [(u.signer, u.start_ms, [s.gloss for s in u.signs]) for u in found] == [
        ("Ana", 1000, ["PEK>x", "CAT", "RUN<x>"]),
        ("Bo", 1000, ["YES"]),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no subtitles"),
        (SRT.replace("00:00:00,900", "soon"), "line 6: .* is not a start and an end"),
        (SRT.replace("00:00:00,900", "00:00:00,100"), "line 6: .* ends before it starts"),
        (SRT.replace("500 --> 00:00", "500 -> 00:00"), "line 6: .* belongs to no subtitle"),
        (SRT.replace("OTTER", "An otter.").replace("IX", "It swims."), "sentences"),
    ],
    ids=range(5),
)
def test_bad_subtitles(read, content, cause):
    with pytest.raises(SignlociError, match=cause):
        read("bad.srt", content)


def test_names_and_translations_in_a_cue_are_no_signs(read):
    text = "1\n00:00:01,000 --> 00:00:02,000\nANA: IX-1 CAT\nSEE\nI see the cat.\n\n"
    text += "2\n00:00:02,000 --> 00:00:03,000\nBEN: YES\n<i>Yes.</i>\n"
    document = read("a.srt", text)
    assert lines(document) == ["IX-1 CAT SEE", "YES"]
    assert [(each.signer, *each.translations.values()) for each in document.utterances] == [
        ("ANA", "I see the cat."),
        ("BEN", "Yes."),
    ]

import json

import pytest

from signloci import pipeline
from signloci.document import Hand, HandPose
from signloci.support.errors import SignlociError


def entry(english, start, tip=(300, 150), **more):
    pose = {"FINGER_TIP": tip, "FINGER_MCP": [301, 160]}
    return {"Lexeme_Sign": english, "start": start, "end": start + 90, **pose, **more}


def read(tmp_path, content):
    path = tmp_path / "invented.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return pipeline.read_all(path)


def test_an_invented_conversation(tmp_path):
    sentences = [
        [entry("CAT1", 900, gloss="KATZE1", hand="l", entity=0), entry("$INDEX1", 800, (0, 0))],
        [],
        [entry("I1", 100)],
    ]
    (document,) = read(tmp_path, {"b'12'": {"glosses": sentences, "participant": list("AAB")}})
    cat, index, me = document.signs
    assert (document.name, document.convention, document.points) == ("12", "dgs", [index, me])
    assert (cat.gloss, cat.second_gloss, cat.hand) == ("CAT1", "KATZE1", Hand.LEFT)
    assert (cat.chain, cat.human, index.chain, index.human) == ("0", {"chain"}, "", set())
    assert (cat.pose, index.pose) == (HandPose((300, 150), (301, 160)), None)
    assert [utterance.signer for utterance in document.utterances] == ["A", "B"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a DGS-Coref file"),
        ('{"a": {"glosses": [[', "not a DGS-Coref file"),
        ('{"a": {"text": ' + "[" * 100_000, "not a DGS-Coref file"),
        ([{"camera": "a1"}], "use --pose"),
        ({}, "holds no conversation"),
        ({"a": {"glosses": [[entry("I1", 0)]], "participant": []}}, "1 signs, but 'participant'"),
    ],
    ids=range(6),
)
def test_bad_files(tmp_path, content, message):
    with pytest.raises(SignlociError, match=message):
        read(tmp_path, content)


def test_the_signs_are_those_of_the_released_text(data):
    path = data / "dgs-coref" / "data.json"
    released = json.loads(path.read_bytes()).values()
    for document, conversation in zip(pipeline.read_all(path), released, strict=True):
        words = [word for word in conversation["text"].split() if word != "."]
        assert [sign.gloss for sign in document.signs] == words

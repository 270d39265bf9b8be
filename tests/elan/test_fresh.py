"""Documents from other formats, written as new ELAN files."""

from itertools import pairwise

import pympi
import pytest
from eafs import correct, values
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import signloci
from signloci import Document, Sign, SignlociError, Utterance
from signloci.document import Hand

TEXT = st.text("aZñ €𝄞<&>\"';%=\n\r\t", min_size=1, max_size=6).filter(
    lambda text: text == text.strip()
)
SIGNERS = st.sampled_from(["", "A", "B; x=1"])
TIMES = st.none() | st.integers(0, 3000)
EXTRAS = st.none() | st.dictionaries(st.sampled_from(["head", "a note"]), TEXT, min_size=1)


@st.composite
def signs(draw, signer):
    start = draw(TIMES)
    end = None if start is None else start + draw(st.integers(0, 900))
    sign = Sign(draw(TEXT), signer, start, end, draw(st.sampled_from(Hand)), extra=draw(EXTRAS))
    sign.mouthing, sign.second_gloss, sign.chain = (draw(st.just("") | TEXT) for _ in range(3))
    sign.upos = draw(st.sampled_from(["", "NOUN"]))
    sign.human = draw(st.frozensets(st.sampled_from(["upos", "chain"])))
    if sign.hand is Hand.BOTH and draw(st.booleans()):
        sign.twin = Sign(sign.gloss, signer, start, end, Hand.LEFT)
    return sign


@st.composite
def utterances(draw):
    signer, start = draw(SIGNERS), draw(TIMES)
    return Utterance(
        draw(st.lists(signs(signer), max_size=4)),
        signer,
        start,
        None if start is None else start + draw(st.integers(0, 3000)),
        draw(st.just("") | TEXT),
        draw(st.dictionaries(st.sampled_from(["en", "es"]), TEXT)),
        extra=draw(EXTRAS),
    )


def content(document):
    def of_sign(sign):
        fields = "gloss signer start_ms end_ms hand mouthing second_gloss upos chain human extra"
        return sign and [*(getattr(sign, name) for name in fields.split()), of_sign(sign.twin)]

    return document.name, [
        (u.id, u.signer, u.start_ms, u.end_ms, u.translations, u.extra, [*map(of_sign, u.signs)])
        for u in document.utterances
    ]


@given(st.lists(st.lists(utterances(), max_size=4), min_size=1, max_size=3))
def test_any_documents_come_back_whole_from_a_valid_file(tmp_path_factory, data, parts):
    parts[0].append(Utterance([Sign("CAT")]))
    documents = [
        Document(name=f"d{number or ''}", utterances=part, convention="plain")
        for number, part in enumerate(parts)
    ]
    path = tmp_path_factory.mktemp("fresh") / "d.eaf"
    signloci.write(documents, path)
    assert [*map(content, signloci.read_all(path, pose=False))] == [*map(content, documents)]
    etree.XMLSchema(etree.parse(data / "elan-schema" / "EAFv3.0.xsd")).assertValid(
        etree.parse(path)
    )
    loaded = pympi.Elan.Eaf(str(path), suppress_version_warning=True)
    for aligned, *_ in loaded.tiers.values():
        spans = sorted(
            (loaded.timeslots[start], loaded.timeslots[end]) for start, end, *_ in aligned.values()
        )
        assert all(start < end for start, end in spans)
        assert all(before[1] <= after[0] for before, after in pairwise(spans))


def test_a_treebank_goes_through_elan_unchanged(data, tmp_path, cli):
    source = data / "ud-sign" / "swl_sslc-ud-test.conllu"
    assert cli("convert", source, "-o", tmp_path / "bank.eaf").exit_code == 0
    assert cli("convert", tmp_path / "bank.eaf", "-o", tmp_path / "bank.conllu").exit_code == 0

    def rows(path):
        lines = path.read_text("utf-8").splitlines()
        return [line.split("\t")[:9] for line in lines if "\t" in line or "sent_id" in line]

    assert rows(tmp_path / "bank.conllu") == rows(source)


def test_a_fresh_file_can_be_edited_and_read_again(tmp_path):
    lines = [Utterance([Sign("CAT"), Sign("SLEEP")], translations={"en": "The cat sleeps."})]
    lines.append(Utterance([Sign("DOG"), Sign("BARK")], translations={"en": "The dog barks."}))
    signloci.write(Document(name="d", utterances=lines), path := tmp_path / "d.eaf")
    correct(path, "gloss", list(values(path, "gloss"))[1], None)
    assert [
        ([(sign.gloss, sign.start_ms) for sign in each.signs], each.translations["en"])
        for each in signloci.read(path).utterances
    ] == [([("CAT", 0)], "The cat sleeps."), ([("DOG", 1000), ("BARK", 1500)], "The dog barks.")]


def test_a_character_that_xml_cannot_hold_is_a_clear_error(tmp_path):
    document = Document(name="d", utterances=[Utterance([Sign("A\x01B")])])
    with pytest.raises(SignlociError, match="cannot store the control character"):
        signloci.write(document, tmp_path / "d.eaf")
    assert list(tmp_path.iterdir()) == []

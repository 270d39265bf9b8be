"""CoNLL-2012 files, all invented."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented import signed

import signloci
from signloci import mentions
from signloci.formats import conll2012
from signloci.formats.options import ReadOptions
from signloci.support import limits
from signloci.support.errors import SignlociError


def file_of(labels, title="(story); part 000"):
    rows = [f"story 0 {n} SIGN{n} {label}" for n, label in enumerate(labels.split())]
    return "\n".join([f"#begin document {title}", *rows, "#end document", ""])


def spans(text):
    return mentions.spans(conll2012.loads(text)[0].signs)


def written(*documents):
    return b"".join(conll2012.dump(documents)).decode()


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("(1) - (1)", {"1": [(0, 0), (2, 2)]}),
        ("(2|(1) _ 2)", {"1": [(0, 0)], "2": [(0, 2)]}),
        ("(1 (1 1) 1)", {"1": [(0, 3), (1, 2)]}),
        ("(1 (2 1) 2)", {"1": [(0, 2)], "2": [(1, 3)]}),
        ("(1(2 2)1)", {"1": [(0, 1)], "2": [(0, 1)]}),
        ("(3|(1) (2)|3)", {"1": [(0, 0)], "2": [(1, 1)], "3": [(0, 1)]}),
        ("(1)|(1) (1|(1 1)|1)", {"1": [(0, 0), (1, 2)]}),
        ("(1)|(2)", {"1": [(0, 0)], "2": [(0, 0)]}),
        ("", {}),
    ],
)
def test_mentions_are_read_and_written_back(labels, expected):
    assert spans(file_of(labels)) == expected
    assert spans(written(*conll2012.loads(file_of(labels)))) == expected


def test_what_is_written():
    document = signed("CAT1=c7 $INDEX1=c7 B: YOU1=ann", name="my story")
    document.signs[0].gloss, document.signs[0].upos = "BIG\tCAT 1", "NOUN"
    assert written(document).replace("\t", " ").splitlines() == [
        "#begin document (my story); part 000",
        "my_story 0 0 BIG_CAT_1 NOUN * - - draft:69:- A * (7)",
        "my_story 0 1 $INDEX1 - * - - - A * (7)",
        "",
        "my_story 0 0 YOU1 - * - - - B * (1)",
        "",
        "#end document",
    ]


def test_ids_that_would_share_a_number_stay_apart():
    assert len(spans(written(signed("A1=3 B1=c3 C1=03 D1=1 E1=ann")))) == 5


def test_parts_are_documents_and_equal_names_become_parts():
    text = written(signed("CAT1", name="tale"), signed("DOG1", name="tale"))
    assert "#begin document (tale); part 001" in text
    documents = conll2012.loads(text)
    assert [document.name for document in documents] == ["tale", "tale_part001"]
    assert written(*documents) == text


def test_other_columns_survive_and_labels_are_a_persons():
    row = "tale 0 0 Ida NNP (TOP(NP*)) - - - Ben (PERSON) (ARG0*) (4)"
    (document,) = conll2012.loads(f"#begin document (tale); part 000\n{row}\n#end document")
    (sign,) = document.signs
    assert (sign.gloss, sign.signer, sign.xpos, sign.chain) == ("Ida", "Ben", "NNP", "4")
    assert sign.human == {"chain", "xpos"}
    assert written(document).splitlines()[1].split("\t") == row.split()


def test_replacing_chains_forgets_longer_mentions_too():
    (document,) = conll2012.loads(file_of("(3|(1) (2)|3)"))
    document.convention = "plain"
    assert mentions.spans(signloci.annotate(document, replace="chain").signs) == {}


def test_a_correction_moves_the_whole_mention():
    (document,) = conll2012.loads(file_of("(1 1) (2)"))
    document.signs[0].chain = "2"
    assert spans(written(document)) == {"2": [(0, 1), (2, 2)]}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", " \r\n"),
        lambda text: text.replace(" 0 ", "\t0    "),
        lambda text: "Our story, 2nd draft (2024)\n\n" + text + "\n\n",
        lambda text: text.replace("#begin document", "# Begin Document"),
        lambda text: text.replace("000\n", "000\n# a comment\n\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, change, encoding):
    path = tmp_path / "story.conll"
    path.write_bytes(change(file_of("(1) (2 2)")).encode(encoding))
    (document,) = conll2012.read(path, ReadOptions())
    assert [sign.gloss for sign in document.signs] == ["SIGN0", "SIGN1", "SIGN2"]
    assert mentions.spans(document.signs) == {"1": [(0, 0)], "2": [(1, 2)]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "the file is empty"),
        ("CAT1 $INDEX1", "no '#begin document' line"),
        (file_of("- (1 -"), "line 3: a mention of chain 1 begins here but never ends"),
        (file_of("1)"), "line 2: a mention of chain 1 ends here but never began"),
        (file_of("7"), "line 2: '7' is not a coreference label"),
        (file_of("(1)")[:-14], "line 1: the document 'story' never ends"),
        (file_of("(1)")[:-14] + file_of("-", "(b)"), "line 1: the document 'story' never ends"),
        (file_of("-") * 2, "line 4: a second document called 'story'"),
        (file_of("-") + "story 0 0 LOST (1)", "line 4: a mention outside every document"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(SignlociError, match=message):
        conll2012.loads(text)


def test_the_limit_on_signs(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_SIGNS", 2)
    with pytest.raises(SignlociError, match="limit of 2 signs"):
        conll2012.loads(file_of("- - -"))


PIECES = ["(", ")", "|", "1", "2", "(1)", "-", " ", "\t", "\t" * 11, "\n", "#", "\nw ", " -\n"]
FUZZ = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join)


@settings(max_examples=500)
@given(FUZZ, FUZZ)
def test_any_text_is_refused_clearly_or_survives_a_round_trip(title, body):
    documents = []
    with suppress(SignlociError):
        documents = conll2012.loads(f"#begin document {title}\n{body}\n#end document")
    for document in documents:
        (again,) = conll2012.loads(written(document))
        assert len(again.signs) == len(document.signs)
        before, after = (sorted(mentions.spans(d.signs).values()) for d in (document, again))
        assert before == after


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=12))
def test_any_spans_survive(ends):
    document = signed("CAT1 " * 6)
    chains = {str(n): [(min(pair), max(pair))] for n, pair in enumerate(ends)}
    mentions.assign(document.signs, chains)
    assert mentions.spans(document.signs) == spans(written(document)) == chains


@pytest.mark.parametrize(
    ("title", "name"),
    [("tale; part 000", "tale"), ("tale; part 2", "tale_part002"), ("rampart1", "rampart1")],
)
def test_a_name_without_brackets(title, name):
    assert conll2012.loads(file_of("(1)", title))[0].name == name

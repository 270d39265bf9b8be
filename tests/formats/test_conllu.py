import conllu
import pytest
import udapi
from documents import dumped, lines, round_trip
from invented import signed

import signloci
from signloci import mentions
from signloci.support import files
from signloci.support.errors import SignlociError


def tabbed(text):
    """Word lines are typed here with spaces."""
    rows = (line if line[:1] == "#" else line.replace(" ", "\t") for line in text.split("\n"))
    return "\n".join(rows)


TREEBANK = tabbed("""\
# newdoc id = first
# a remark with no key
#sent_id=s1
# text = Voy al mar.
# note = one
# note = two
# text_en = I go to the sea.
# text_de =
1 Voy ir VERB v Mood=Ind|Person=1 0 root 0:root Hand=R|Odd|AlignBegin=10|Gloss=go
2-3 al _ _ _ _ _ _ _ _
2 a a ADP _ _ 4 case _ AlignEnd=007
3 el el DET _ _ 4 det _ _
4 mar mar NOUN _ _ 1 obl _ SpaceAfter=No|Signer=A|Kind=x
4.1 _ _ VERB _ _ _ _ 1:conj CopyOf=1
5 . . PUNCT _ _ 1 punct _ _
5.1 _ _ _ _ _ _ _ 1:dep _

# newdoc
# signer = B
1 _ _ _ _ _ 0 root _ _

""")

COREFUD = tabbed("""\
# newdoc id = story
# global.Entity = eid-etype-head-other
# sent_id = 1
1 MY _ PRON _ _ 2 nmod _ Entity=(e2-animal-2(e1-person-1)
2 CAT _ NOUN _ _ 3 nsubj _ Entity=e2)
3 SEE _ VERB _ _ 0 root _ _
4 IX _ PRON _ _ 3 obj _ _

# sent_id = 2
1 IX _ PRON _ _ 0 root _ Entity=(e2-animal-1)

""")


def entities(path):
    found = udapi.Document(str(path)).coref_entities
    return [[" ".join(word.form for word in each.words) for each in one.mentions] for one in found]


@pytest.mark.parametrize("text", [TREEBANK, COREFUD], ids=["ranges, empty nodes, MISC", "CorefUD"])
def test_a_treebank_passes_through_unchanged_even_by_way_of_json_lines(cli, saved, tmp_path, text):
    source = saved("in.conllu", text)
    for before, after in ((source, "a.conllu"), (source, "b.jsonl"), ("b.jsonl", "c.conllu")):
        assert cli("convert", tmp_path / before, "-o", tmp_path / after).exit_code == 0
    assert (tmp_path / "a.conllu").read_bytes() == source.read_bytes()
    assert (tmp_path / "c.conllu").read_bytes() == source.read_bytes()


def test_what_a_treebank_says_is_read(saved):
    first, second = signloci.read_all(saved("in.conllu", TREEBANK))
    assert (first.name, second.name) == ("first", "in-2")
    (utterance,) = first.utterances
    assert (utterance.id, utterance.translations) == ("s1", {"en": "I go to the sea."})
    assert lines(first) == ["Voy a el mar ."]
    go = first.signs[0]
    assert (go.upos, go.xpos, go.start_ms, go.second_gloss) == ("VERB", "v", 10, "go")
    assert go.human == {"upos", "xpos"}
    assert go.extra.items() >= {"lemma": "ir", "feats": "Mood=Ind|Person=1", "head": "0"}.items()
    assert second.signs[0].signer == "B"


def test_annotating_a_treebank_keeps_its_columns_and_comments(saved, tmp_path):
    documents = [
        signloci.annotate(each) for each in signloci.read_all(saved("in.conllu", TREEBANK))
    ]
    written = dumped(documents, "conllu").decode()
    before, after = conllu.parse(TREEBANK)[0], conllu.parse(written)[0]
    for old, new in zip(before, after, strict=True):
        assert old | {"misc": None} == new | {"misc": None}
        assert (old["misc"] or {}).items() <= (new["misc"] or {}).items()
    assert "# a remark with no key\n#sent_id=s1\n# text = Voy al mar.\n# note = one" in written
    again = signloci.read_all(saved("again.conllu", written))
    assert dumped(again, "conllu").count(b"\n") == written.count("\n")


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        (["A-B#001", "A-B#002_A-B#003", "C#001"], ["A-B", "C"]),
        (["S1_1:1:2", "S1_1:3:9", "S2_7:1:4"], ["S1_1", "S2_7"]),
        (["train-s1", "dev-s1"], ["in"]),
    ],
)
def test_documents_without_newdoc_are_told_by_their_ids(saved, ids, names):
    text = tabbed("".join(f"# sent_id = {id}\n1 CAT _ _ _ _ 0 root _ _\n\n" for id in ids))
    assert [each.name for each in signloci.read_all(saved("in.conllu", text))] == names


def test_two_treebanks_in_one_file_stay_apart(saved, tmp_path):
    text = tabbed("# sent_id = 1\n1 CAT _ _ _ _ 0 root _ _\n\n")
    both = [signloci.read(saved(f"{name}.conllu", text)) for name in "ab"]
    assert len(round_trip(both, tmp_path / "both.conllu")) == 2


def test_udapi_loads_our_chains_and_keeps_documents_apart(tmp_path):
    one = signed("A: CAT1=c-(1) $INDEX1=c-(1) DOG1=2 B: $INDEX1=2", name="one")
    two = signed("A: BIRD1=2 $INDEX1=2", name="two")
    signloci.write([one, two], path := tmp_path / "out.conllu")
    assert entities(path) == [["CAT1", "$INDEX1"], ["DOG1", "$INDEX1"], ["BIRD1", "$INDEX1"]]
    first = conllu.parse(path.read_text(encoding="utf-8"))[0][1]["misc"]
    assert first.items() >= {"AlignBegin": "500", "AlignEnd": "900", "Signer": "A"}.items()


def test_long_and_nested_mentions_are_read_and_written(read, tmp_path):
    document = read("in.conllu", COREFUD)
    assert mentions.spans(document.signs) == {"e2": [(0, 1), (4, 4)], "e1": [(0, 0)]}
    document.signs[3].chain = "e1"
    signloci.write(document, path := tmp_path / "out.conllu")
    assert entities(path) == [["MY CAT", "IX"], ["MY", "IX"]]
    assert "(e2-animal-2(e1-person-1)" in path.read_text(encoding="utf-8")
    again = signloci.read(path)
    assert mentions.spans(again.signs) == mentions.spans(document.signs)
    assert ["chain" in sign.human for sign in again.signs] == [True, True, False, True, True]


def test_a_tree_is_numbered_anew_once_a_word_is_gone(read):
    document = read("in.conllu", COREFUD)
    del document.utterances[0].signs[2]
    (first, second) = conllu.parse(dumped([document], "conllu").decode())
    assert ([word["head"] for word in first], second[0]["head"]) == ([2, 0, 2], 0)


def test_our_own_file_after_a_gloss_is_corrected_and_spaces_are_left_at_line_ends(read):
    text = dumped([signed("A: CAT1=c1 $INDEX1=c1")], "conllu").decode()
    document = read("in.conllu", text.replace("\tCAT1", "\tDOG1").replace("\n", " \n"))
    assert [sign.chain for sign in document.signs] == ["c1", "c1"]
    assert b"# text = DOG1 $INDEX1\n" in dumped([document], "conllu")


def test_an_utterance_longer_than_a_line_may_be(tmp_path):
    document = signed("A: " + f"{'A' * 500} " * 250)
    assert lines(round_trip([document], tmp_path / "out.conllu")[0]) == lines(document)


def test_tags_have_no_spaces(tmp_path):
    document = signed("A: CAT1")
    document.signs[0].xpos = "Proper Noun"
    assert b"\tProper_Noun\t" in dumped([document], "conllu")
    assert round_trip([document], tmp_path / "out.conllu")[0].signs[0].xpos == "Proper Noun"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no sentences"),
        ("# sent_id = 1\n1 CAT _ _ _ _ 0 root _ _\n", "line 2: .* 10 columns .* has 1"),
        (tabbed("1 CAT _ _ _ _ 0 root _\n"), "line 1: .* has 9"),
        (tabbed("1 A _ _ _ _ 0 root _ _\n1 B _ _ _ _ 0 root _ _\n"), "line 2: .*'1', not 2"),
        (tabbed("1-2 A _ _ _ _ _ _ _ _\n"), "no word 1"),
        (tabbed("1 A _ _ _ _ 0 root _ Signloci={\n"), "line 1: the JSON"),
    ],
)
def test_bad_input_names_the_line(read, text, cause):
    with pytest.raises(SignlociError, match=cause):
        read("bad.conllu", text)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("ud-sign/ssp_lse-ud-test.conllu", 4),
        ("ud-sign/swl_sslc-ud-test.conllu", 6),
        ("ud-spoken/es_coser-ud-test.conllu.gz", 1),
        ("ud-spoken/sv_talbanken-ud-dev.conllu.gz", 8),
    ],
)
def test_real_treebanks_pass_through_and_agree_with_another_reader(data, name, count):
    documents = signloci.read_all(data / name, pose=False)
    assert len(documents) == count
    assert dumped(documents, "conllu") == files.read_bytes(data / name)
    theirs = conllu.parse(files.read_text(data / name))
    words = [word for each in theirs for word in each if isinstance(word["id"], int)]
    assert [(sign.gloss, sign.upos) for each in documents for sign in each.signs] == [
        (word["form"], word["upos"]) for word in words
    ]

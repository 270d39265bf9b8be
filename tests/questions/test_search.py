"""`search`: what a query finds, what a concordance shows, and what a bad query is told."""

import polars as pl
import pytest
from transcripts import invented, saved

import signloci
from signloci import SignlociError

pytestmark = pytest.mark.filterwarnings("ignore:No points")

STORY = invented(
    "story",
    "A: CAT/NOUN/c1 IX/PRON/c1 SLEEP/VERB",
    "B: IX/PRON/c1 TIRED/ADJ",
    "A: DOG/NOUN/c2 NIÑO/NOUN IX/PRON/c1 $GEST*/X",
)


def hits(query, *documents):
    return signloci.search(query, documents or STORY)["hit"].to_list()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('[gloss="CA"]', []),
        ('[gloss="CA|DOG"]', ["DOG"]),
        ('[gloss="cat"]', []),
        ("[Gloss='cat'%c]", ["CAT"]),
        ('"nino"%cd', ["NIÑO"]),
        ('"NIN\u0303O"', ["NIÑO"]),
        ('"$GEST*"%l', ["$GEST*"]),
        (r'"\$GEST\*"', ["$GEST*"]),
        ("cat", ["CAT"]),
        ("ix sleep", ["IX SLEEP"]),
        ('[upos="NOUN" & chain=""]', ["NIÑO"]),
        ('[upos="ADJ" | upos="NOUN" & chain="c2"]', ["DOG", "TIRED"]),
        ("[start_ms >= 6000 & duration_ms=400]", ["$GEST*"]),
        ('"SLEEP" []', ["SLEEP DOG"]),
        ('"SLEEP" [] within utterance', []),
        ('"TIRED" []', []),
        ('"CAT" []* [kind="point"]', ["CAT IX"]),
        ('[upos="NOUN"]{2}', ["DOG NIÑO"]),
        ('"CAT" []{0,999999999} "DOG"', ["CAT IX SLEEP DOG"]),
        ("a:[] []* b:[] :: a.chain = b.chain", ["CAT IX", "IX SLEEP DOG NIÑO IX"]),
        ("a:[] []* b:[] :: a.chain = b.chain within utterance", ["CAT IX"]),
        ("1:[] []* 2:[] within utterance :: 1.chain = 2.chain", ["CAT IX"]),
    ],
)
def test_queries(query, expected):
    assert hits(query) == expected


def test_a_hit_never_runs_into_the_next_document():
    one, two = invented("one", "A: CAT/NOUN/c1"), invented("two", "A: DOG/NOUN/c1")
    assert hits("[] []", one, two) == hits("a:[] []* b:[] :: a.chain = b.chain", one, two) == []


def test_a_row_has_the_context_and_the_first_signs_columns():
    [row] = signloci.search('"DOG" []', STORY, context=2).to_dicts()
    assert (row["left"], row["hit"], row["right"]) == ("IX SLEEP", "DOG NIÑO", "IX $GEST*")
    [sign] = signloci.table(STORY).filter(gloss="DOG").to_dicts()
    assert sign.items() <= row.items()
    assert (row["hit_signs"], row["hit_end_ms"]) == (2, sign["start_ms"] + 900)


def test_a_long_hit_is_shown_by_its_ends():
    long = invented("long", "A: " + " ".join(f"S{n}" for n in range(100)))
    [hit] = hits('"S0" []* "S99"', long)
    assert hit.split()[11:14] == ["S11", "…", "S88"]


def test_mentions_can_be_searched():
    found = signloci.search('[form="noun"] [form="point"]', STORY, rows="mentions")
    assert found["hit"].to_list() == ["CAT IX", "DOG NIÑO IX"]


@pytest.mark.parametrize(
    ("query", "character", "cause"),
    [
        ("", 1, "empty"),
        ('[kind="point"', 14, "not closed"),
        ('[kind="point" [upos="X"]', 15, "not closed"),
        ('[kind="point]', 7, "quotation mark is not closed"),
        ("[kind=“point”]", 7, "curly"),
        ("[kind=point]", 7, 'kind="point"'),
        ("[kind=]", 7, "a value"),
        ("[kind]", 6, "needs = or !="),
        ('kind="point"', 1, "square brackets"),
        ('[kind="point" upos="X"]', 15, "joined with &"),
        ('[kind="point" && upos="X"]', 16, "column's name"),
        ('([kind="point"]', 16, "( is not closed"),
        ('[knd="point"]', 2, "Did you mean kind?"),
        ('[status="introduced"]', 2, "--rows mentions"),
        ('[gloss="A("]', 8, "not a regular expression"),
        ('[gloss="A)|(B"]', 8, "not a regular expression"),
        ('[gloss="(?=A)"]', 8, "not a regular expression"),
        ('[gloss="$INDEX1"]', 8, r"Write \$"),
        ('[gloss="A"%x]', 11, "the flags are"),
        ("[]{3,1}", 3, "the last number"),
        ("[]{a}", 3, "{0,2}"),
        ("[] within clause", 11, "within utterance"),
        ("a:[] :: a.chain = b.chain", 19, "no sign has the label b"),
        ('a:[] :: chain = "c1"', 9, "needs a label"),
        ("a:[] [chain = a.chain]", 15, "after ::"),
        ("a:[] a:[]", 6, "two signs"),
        ("a:[]+", 5, "cannot be repeated"),
        ('[duration_ms > "long"]', 16, "needs a number"),
        ("(" * 3000 + "[]" + ")" * 3000, 1, "too many brackets"),
    ],
)
def test_a_bad_query_gets_the_place_the_cause_and_an_example(query, character, cause):
    with pytest.raises(SignlociError) as caught:
        hits(query)
    assert caught.value.place == f"the query, character {character}"
    assert cause in caught.value.cause and "For example: " in caught.value.remedy


@pytest.fixture(scope="module")
def long_story():
    return invented("long", "A: " + "A/NOUN/c1 B/VERB/c1 " * 2500 + "A" * 40 + "!/X")


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ('(([]*)*)* []* []* [upos="X"]', 5001),
        ('([]? []?)* "NEVER"', 0),
        ('[]* "A" []* "B" []* "A" []* [upos="X"]', 4997),
        ('"(A+)+"', 2500),
        ("a:[] []* b:[] []* c:[] :: a.chain = b.chain & b.chain = c.chain", 4998),
    ],
)
def test_queries_that_make_a_backtracking_matcher_run_away(long_story, query, count):
    assert signloci.count(long_story, where=query)["count"].to_list() == [count]


def test_a_query_that_would_run_away_is_stopped(long_story):
    query = "a:[] []* b:[] []* c:[] :: a.position > c.position | b.position > c.position"
    with pytest.raises(SignlociError, match="stopped before it ran away"):
        hits(query, long_story)


def test_the_command_prints_a_concordance_and_writes_every_hit(cli, tmp_path):
    document = invented("story", "A: " + "CAT IX " * 60)
    document.utterances[0].translations["en"] = "The cat\x1b[2J."
    signloci.write(document, tmp_path / "story.jsonl")
    result = cli("search", '[kind="point"]', tmp_path / "story.jsonl", "--context", 1)
    assert result.stdout.count("CAT «IX» CAT") == result.stdout.count("The cat [2J.") == 50
    assert "60 hits. These are the first 50" in result.stderr
    cli("search", '[kind="point"]', tmp_path / "story.jsonl", "-o", tmp_path / "hits.csv")
    assert pl.read_csv(tmp_path / "hits.csv")["position"].to_list() == list(range(2, 121, 2))


def test_no_hit_is_an_empty_table_with_all_its_columns(cli, tmp_path):
    path = saved(tmp_path / "story.jsonl", "A: CAT")
    assert cli("search", "DOG", path, "-o", tmp_path / "hits.csv").exit_code == 0
    assert pl.read_csv(tmp_path / "hits.csv").columns == signloci.search("CAT", path).columns


def test_a_bad_query_is_told_before_any_file_is_read(cli):
    result = cli("search", '[kind="point"', "missing.eaf")
    assert result.exit_code == 1 and result.stderr.startswith("the query, character 14")


def test_a_value_that_a_column_never_has_is_an_error_and_not_an_empty_result():
    document = invented("story", "A: CAT/NOUN SLEEP/VERB")
    with pytest.raises(SignlociError, match=r'upos is never "verb"\. Its values are ADJ'):
        signloci.search('[upos="verb"]', document)
    assert signloci.search('[upos="verb"%c];', document)["hit"].to_list() == ["SLEEP"]

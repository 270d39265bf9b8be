"""Convention files that users write."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import signloci
from signloci import conventions
from signloci.conventions import schema
from signloci.document import Document
from signloci.support import limits
from signloci.support.errors import SignlociError

GUIDE = Path(__file__).parents[2] / "docs/guide/new-convention.md"
BUILT_IN = Path(conventions.__file__).with_name("builtin")

MINE = """
extends = "dgs"
tiers = [{ names = ["Hände"], role = "gloss", signer = "Kim" }]
points = [{ glosses = ["ZEIG"], person = 3 }]
signs = [{ pattern = 'I(CH)?', kind = "gesture" }]
"""


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, encoding="utf-8", name="mine.toml"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return conventions.load(tmp_path / name)

    return write_and_load


def test_own_rules_come_before_the_inherited_ones(load):
    mine = load(MINE)
    kinds = [mine.read(gloss).kind for gloss in ("ZEIG1A", "ICH1", "DU1", "$PROD")]
    assert kinds == ["point", "gesture", "point", "depicting"]
    assert (mine.name, mine.language, mine.copies_two_handed) == ("mine", "de", False)
    assert (mine.tier("hände").signer, mine.tier("Lexem_Gebärde_r_A").signer) == ("Kim", "A")
    assert conventions.of(Document(name="x", convention="mine")) is mine
    assert conventions.load("dgs").read("ZEIG1A").kind == "lexical"


def test_a_listed_gloss_keeps_what_looks_like_a_mark(load):
    mine = load('extends = "dgs"\npoints = [{ glosses = ["IX2"], person = 2 }]')
    assert [mine.read(gloss).person for gloss in ("IX2", "IX2*", "IX3")] == [2, 2, None]


def test_a_stated_language_replaces_the_guess(load):
    assert load('extends = "dgs"\nlanguage = "fr"').language_of(["TO-GO1"]) == "fr"


def test_an_edit_takes_effect_at_the_next_load(load):
    assert [load(f'language = "{code}"').language for code in ("it", "pt")] == ["it", "pt"]


def test_a_file_named_like_a_built_in_convention_does_not_pass_for_it(load):
    assert load('extends = "lse"', name="dgs.toml").name == "dgs.toml"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows(load, encoding):
    text = 'extends\u00a0= "LSE"\r\npoints = [{ glosses = ["SEÑALAR"], person = 3 }]\r\n'
    assert load(text, encoding).read("señalar").kind == "point"


@pytest.mark.parametrize("name", conventions.NAMES)
def test_a_copy_of_a_built_in_file_passes_the_checks(load, name):
    text = (BUILT_IN / f"{name}.toml").read_text("utf-8")
    assert load(text).read("CASA") == conventions.load(name).read("CASA")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("extends = dgs", r"not valid TOML.*line 1"),
        ("extends = “dgs”", "straight quotes"),
        ("x = " + "[" * 5000, "not valid TOML"),
        ('extends = "dsg"', "Did you mean dgs"),
        ('extends = "other.toml"', "no convention is called"),
        ('extend = "dgs"', "unknown key `extend`"),
        ("version = 2\nnovelty = 1", "newer signloci"),
        ("signs = [{ pattern = 'A' }, { pattern = '(' }]", r"entry 2 of signs: the pattern '\('"),
        ("signs = [{ pattern = 'A', kind = 'verb' }]", "entry 1 of signs, kind: .*'verb'.*gesture"),
        ("signs = [{ kind = 'name' }]", "matches nothing"),
        ("signs = [{ glosses = 'A' }]", "square brackets"),
        ("signs = [{ pattern = 'A', lexical = '{word}' }]", "names no group"),
        ("signs = [{ pattern = 'A', lexical = '{text.__class__}' }]", "names no group"),
        ("signs = [{ pattern = 'A', lexical = '{text:>999999999}' }]", "names no group"),
        ("signs = [{ pattern = 'A', base = '{text' }]", "do not pair up"),
        ("points = [{ pattern = 'A', person = 4 }]", "entry 1 of points, person"),
        ("marks = [{ pattern = 'x*' }]", "without any mark"),
        (r"marks = [{ pattern = 'x', replace = '\2' }]", "`replace` is faulty"),
        ("tiers = [{ names = ['A'] }]", "lacks the key `role`"),
        ("[upos]\nN = 'Noun'", "upos.*'Noun'.*NOUN"),
        ("[upos]\nPrép = 'ADP'", "with an accent"),
        ("points = [\n{ glosses = ['A'] }\n{ glosses = ['B'] }]", "comma between entries"),
        ("points = [{ glosses = ['A'],\n person = 1 }]", "on one line"),
        ("language = 'French'", "language: 'French' is not a language code"),
        (
            "tiers = [{ names = ['A'], role = 'translation', language = 'French' }]",
            "not a language",
        ),
        ("points = [{ pattern = 'PT-(?P<loc>.)' }]", "'loc' has no meaning.*locus"),
        ("signs = [{ glosses = ['PT1'], person = 1 }]", "Move the entry to `points`"),
        ("points = [{ glosses = ['PT1, PT2'] }]", "listed as one gloss"),
        ("points = [{ glosses = ['A'], number = 'sg' }]", "singular, plural"),
        ("columns = { who = 'Qui' }", "columns: unknown value 'who'.*signer"),
    ],
)
def test_a_faulty_file_gets_one_clear_error(load, text, message):
    with pytest.raises(SignlociError, match=rf"(?s)mine\.toml.*{message}"):
        load(text)


def test_a_table_is_read_by_the_columns_that_the_convention_names(load, tmp_path):
    load(
        "columns = { signer = 'Qui', start = 'De', end = 'À' }\n"
        "tiers = [{ names = ['Segment'], role = 'gloss' }]"
    )
    (tmp_path / "a.csv").write_text("De;à;QUI;Segment\n0,5;0,9;Léa;ARRIVER.2\n", "utf-8")
    (sign,) = signloci.read(tmp_path / "a.csv", convention=tmp_path / "mine.toml").signs
    assert (sign.signer, sign.start_ms, sign.end_ms, sign.lexical) == ("Léa", 500, 900, "ARRIVER")


def test_one_look_alike_among_french_glosses_does_not_make_them_swedish():
    assert conventions.recognise([], ["POSS1", "MAISON", "VOIR"]).name == "plain"
    assert conventions.recognise([], ["POSS1", "HUS", "TITTA"]).name == "swl"


def test_a_point_with_no_person_is_third_person(load):
    assert load("points = [{ glosses = ['DA'] }]").read("DA").person == 3


def test_missing_and_oversized_files(load, tmp_path):
    with pytest.raises(SignlociError, match="no such file"):
        conventions.load(tmp_path / "absent.toml")
    with pytest.raises(SignlociError, match="larger than the limit"):
        load("#" * (limits.CONVENTION_BYTES + 1))


SCRAPS = st.lists(
    st.sampled_from([*"A()[]{}*+?|\\.1", "(?P<text>", "(?P<letters>", "{text}", "\\1"]), max_size=4
).map("".join)
VALUES = SCRAPS.map("'{}'".format) | st.sampled_from(["1", "true", "['A']", "'point'", "'gloss'"])
KEYS = st.sampled_from(["lexical", "base", "replace", "kind", "role", "keep", "person", "marks"])


@settings(max_examples=400)
@given(
    st.sampled_from(["signs", "points", "marks", "tiers"]),
    SCRAPS,
    st.dictionaries(KEYS, VALUES, max_size=2),
)
def test_any_file_is_refused_clearly_or_works(tmp_path_factory, key, pattern, more):
    path = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    entries = "".join(f", {name} = {value}" for name, value in more.items())
    path.write_text(f"{key} = [{{ pattern = '{pattern}'{entries} }}]", "utf-8")
    try:
        fuzzed = conventions.load(path)
    except SignlociError as error:
        assert error.path == path and error.remedy
    else:
        assert all(" " not in fuzzed.read(gloss).lexical for gloss in ("A", "AA1", "( A"))
        assert fuzzed.tier("B B B") is None or key == "tiers"


def test_the_guide(cli, tmp_path, monkeypatch):
    """Saves the guide's files, runs its commands, and expects the output that it shows."""
    monkeypatch.chdir(tmp_path)
    blocks = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", GUIDE.read_text("utf-8")))
    assert tomllib.loads(blocks["toml"])["extends"] == "bsl"
    Path("mine.toml").write_text(blocks["toml"], "utf-8")
    Path("story.csv").write_text(blocks["csv"], "utf-8")
    results = [cli(*shlex.split(line)[1:]) for line in blocks["sh"].splitlines()]
    assert [result.exit_code for result in results] == [0, 0]
    assert "No gloss breaks the convention." in results[0].stdout
    assert Path("story.txt").read_text("utf-8") == blocks["text"]


def test_the_reference_runs_and_lists_every_key():
    page = (GUIDE.parents[1] / "conventions.md").read_text("utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], {})
    for table in (schema.Definition, schema.TierRule, schema.MarkRule, schema.SignRule):
        assert [
            key for key in table.__struct_fields__ if not re.search(rf"`\[?{key}\]?`", page)
        ] == []

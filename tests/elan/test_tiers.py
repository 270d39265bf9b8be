"""Finding tiers on evidence. All the signing is invented."""

from pathlib import Path

import pytest
from eafs import make_eaf, referring, tier
from lxml import etree

import signloci
from signloci import SignlociError
from signloci.formats.tiers import TierError
from signloci.pipeline.reading import tiers_of

FAULTS = Path(__file__).parents[1] / "faults"


def signed(text, start=0):
    return [(start + 500 * n, start + 500 * n + 400, each) for n, each in enumerate(text.split())]


ANA, BEN = signed("CAT IX RUN"), signed("DOG SLEEP", 5000)
WEAK, WEAK_BEN = [(1010, 1390, "RUN")], [(5510, 5890, "SLEEP")]
ONE = [("A", "right", "CAT"), ("A", "right", "IX"), ("A", "both", "RUN")]


def who(document):
    return [(sign.signer, sign.hand, sign.gloss) for sign in document.signs]


def by_signer(document):
    found = {}
    for sign in document.signs:
        found.setdefault(sign.signer, []).append(sign.gloss + "+" * (sign.hand == "both"))
    return {signer: " ".join(glosses) for signer, glosses in found.items()}


@pytest.fixture
def read(tmp_path):
    def run(spans, people=None, tiers="", **options):
        path = make_eaf(tmp_path / "t.eaf", spans, participants=people, tiers=tiers)
        return signloci.read(path, pose=False, **options)

    return run


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("unread", {"Ana": "CAT RUN", "Ben": "BOOK"}),
        ("both-tier", {"A": "OTTER RIVER+ SWIM+"}),
        ("hands-dg", {"Ana": "CAT+ YOU"}),
        ("no-left", {"Ana": "CAT", "Ben": "BOOK+"}),
        ("gloss-type", {"P1": "OTTER IX SLEEP"}),
        ("rename-edited", {"X1": "I SEE OTTER"}),
    ],
)
def test_files_that_were_once_misread(name, expected):
    document = signloci.read(FAULTS / f"{name}.eaf", pose=False)
    assert by_signer(document) == expected
    assert document.tier_reasons.keys() == document.tiers.keys()
    assert "OLDNAME" not in repr(document.tiers)


def test_a_portuguese_transcript_has_its_points_translations_and_tags():
    document = signloci.read(FAULTS / "portuguese.eaf", pose=False)
    assert len(document.points) == 2
    assert [len(each.translations) for each in document.utterances] == [1, 1, 1]
    assert [sign.xpos for sign in document.signs[:3]] == ["N", "V", "PRO"]


@pytest.mark.parametrize(
    ("right", "left"),
    [
        ("RightHand_IDg", "LeftHand_IDg"),
        ("Gloss D", "Gloss G"),
        ("Glosa H", "Glosa V"),
        ("MD", "MG"),
        ("Main droite", "Main gauche"),
        ("SinaisD", "SinaisE"),
        ("ID_oik", "ID_vas"),
        ("Gloss P", "Gloss L"),
        ("Glossa dx", "Glossa sx"),
        ("ПР-глосса", "ЛР-глосса"),
        ("sağ el", "sol el"),
        ("右手", "左手"),
        ("right-hand", "left-hand"),
        ("Manual signs right", "Manual signs left"),
        ("Gloss RH", "left"),
        ("Raw gloss label RH", "Raw gloss label LH"),
    ],
)
def test_two_hands_of_one_signer(read, right, left):
    document = read({right: ANA, left: WEAK, "Comments": [(0, 900, "CHECK")]})
    assert who(document) == ONE
    assert document.unread == ["Comments"]


@pytest.mark.parametrize(
    "names",
    [
        ("RH Ana", "LH Ana", "RH Ben", "LH Ben"),
        ("Ana R", "Ana L", "Ben R", "Ben L"),
        ("ID_1_oik", "ID_1_vas", "ID_2_oik", "ID_2_vas"),
        ("Gloss D S1", "Gloss G S1", "Gloss D S2", "Gloss G S2"),
        ("1SinaisD", "1SinaisE", "2SinaisD", "2SinaisE"),
        ("S001_MD", "S001_MG", "S002_MD", "S002_MG"),
        ("Signer A right hand", "Signer A left hand", "Signer B right hand", "Signer B left hand"),
    ],
)
@pytest.mark.parametrize("participants", ["", "ppqq"])
def test_two_signers_with_two_hands_each(read, names, participants):
    spans = dict(zip(names, (ANA, WEAK, BEN, WEAK_BEN), strict=True))
    document = read(spans, dict(zip(names, participants, strict=False)))
    assert list(by_signer(document).values()) == ["CAT IX RUN+", "DOG SLEEP+"]


@pytest.mark.parametrize(
    ("names", "participants"),
    [
        (("Gloss", "Gloss Ben"), ""),
        (("Gloss", "Guest"), "pq"),
        (("Host", "Guest"), "pq"),
        (("Signer 1", "Signer 2"), ""),
        (("Gloss 1", "Gloss 2"), ""),
        (("Gloss", "ID-gloss"), "pq"),
        (("Gloss D", "Gloss G"), "pq"),
        (("Glosa_DH S1", "Gloss"), "pq"),
    ],
)
def test_a_second_signer_is_never_left_out(read, names, participants):
    people = dict(zip(names, participants, strict=False))
    document = read(dict(zip(names, (ANA, BEN), strict=True)), people)
    assert list(by_signer(document).values()) == ["CAT IX RUN", "DOG SLEEP"]


@pytest.mark.parametrize(
    ("name", "spans"),
    [
        ("Gloss Kim", [(start + 30, end, text) for start, end, text in ANA]),
        ("Gloss Italiano", signed("GATTO IX CORRERE")),
        ("Ben", BEN),
        ("Glosses, first pass", BEN),
    ],
    ids=["a second annotator", "another language", "nobody's", "a draft"],
)
def test_a_tier_that_only_looks_like_glosses_is_reported(read, name, spans):
    document = read({"Gloss": ANA, name: spans})
    assert by_signer(document) == {"A": "CAT IX RUN"}
    assert document.unread == [name]
    assert name in document.notes[0] and "--gloss" in document.notes[0]


@pytest.mark.parametrize(
    ("names", "participants", "cause"),
    [
        (("Gloss D", "Gloss G"), "", "two hands of one signer, or two signers"),
        (("Gloss 1", "Gloss 2"), "pp", "two hands of one signer, or two signers"),
        (("Ana", "Ben"), "", "both look like glosses"),
    ],
)
def test_close_readings_stop_and_the_options_settle_them(read, names, participants, cause):
    spans = dict(zip(names, (ANA, BEN), strict=True))
    people = dict(zip(names, participants, strict=False))
    with pytest.raises(TierError, match=f"(?s){cause}.*--right.*--gloss") as caught:
        read(spans, people)
    assert [(each.name, each.annotations) for each in caught.value.tiers] == [
        (names[0], 3),
        (names[1], 2),
    ]
    assert len(by_signer(read(spans, people, gloss=names))) == 2
    assert len(by_signer(read(spans, people, right=names[0], left=names[1]))) == 1


@pytest.mark.parametrize(
    "names", [("Gloss 1", "Gloss 2"), ("H1", "H2"), ("glosa MDom", "glosa Alt")]
)
@pytest.mark.parametrize("participants", ["", "pp"])
def test_two_handed_signs_show_that_two_tiers_are_one_persons_hands(read, names, participants):
    people = dict(zip(names, participants, strict=False))
    document = read(dict(zip(names, (ANA, WEAK), strict=True)), people)
    assert [sign.hand for sign in document.signs] == ["dominant", "dominant", "both"]
    assert len(document.signers) == 1 and "two hands of one signer" in document.notes[0]


def test_two_numbered_tiers_with_the_same_glosses_are_not_two_signers(read):
    with pytest.raises(TierError, match="two hands of one signer, or two signers"):
        read({"Gloss 1": ANA, "Gloss 2": ANA})


@pytest.mark.parametrize("name", ["Gloss ASL", "Adult ASL"])
def test_a_language_in_a_name_is_no_hand(read, name):
    assert {sign.hand for sign in read({name: ANA}).signs} == {""}


def test_a_tier_of_remarks_on_some_signs_is_no_rival_to_the_glosses(read):
    document = read({"@_1_oik": [(0, 400, "@TWICE")], "TN_1_oik": ANA, "TN_1_vas": WEAK})
    assert (who(document), document.unread) == (ONE, ["@_1_oik"])


def test_a_mistyped_name_is_an_error_where_the_glosses_are_in_small_letters(read):
    with pytest.raises(TierError, match="no tier 'Bne' among 'Ana', 'Ben'"):
        read({"Ana": signed("cat run"), "Ben": signed("dog sleep", 5000)}, gloss=["Ana", "Bne"])


@pytest.mark.parametrize(
    "names", [("RH Ana", "RH Ben", "LH Ben"), ("Ana 1", "Ben 1", "Ben 2"), ("a", "b", "c")]
)
def test_named_hands_stay_with_their_signers_where_one_has_no_left(read, names):
    document = read(
        dict(zip(names, (ANA, BEN, WEAK_BEN), strict=True)), right=names[:2], left=names[2]
    )
    assert list(by_signer(document).values()) == ["CAT IX RUN", "DOG SLEEP+"]


@pytest.mark.parametrize(
    "options",
    [
        {"gloss": ["Gloss", "Glos Ben"]},
        {"gloss": ["Gloss", "Nobody"]},
        {"translation": "Text"},
        {"utterance": "Clause"},
        {"role_shift": "CA"},
    ],
)
def test_a_mistyped_name_is_an_error_that_lists_the_tiers(options):
    with pytest.raises(SignlociError, match=r"no tier '.*' among 'Gloss', 'Gloss Ben'"):
        signloci.read(FAULTS / "unread.eaf", **options)


def test_translations_and_tags_are_found_by_what_they_hold(read):
    tags = [referring(f"t{n}", f"a{n}", tag) for n, tag in enumerate(("Noun", "PRON", "verb"), 1)]
    spans = {
        "Gloss S1": ANA,
        "Gloss S2": BEN,
        "Cymraeg S2": [(5000, 6000, "Mae'r ci yn cysgu.")],
        "Cymraeg S1": [(0, 1500, "Mae'r gath yn rhedeg.")],
        "Notes": [(0, 6000, "The light is bad.")],
    }
    document = read(spans, tiers=tier("Class", tags, "one", "Gloss S1"))
    assert [(each.signer, *each.translations.values()) for each in document.utterances] == [
        ("S1", "Mae'r gath yn rhedeg."),
        ("S2", "Mae'r ci yn cysgu."),
    ]
    assert [sign.xpos for sign in document.signs] == ["Noun", "PRON", "verb", "", ""]
    assert document.unread == ["Notes"]


def test_a_translation_whose_name_ends_in_a_number_is_still_the_signers(read):
    document = read({"Gloss": ANA, "Translation 1": [(0, 1500, "The cat runs.")]})
    assert [(len(each.signs), len(each.translations)) for each in document.utterances] == [(3, 1)]


def test_a_tier_of_whole_utterances_is_split_into_signs_that_can_hold_labels(read, tmp_path, data):
    document = read({"Gloss": [(0, 900, "CAT IX RUN"), (1000, 2000, "DOG SLEEP")]})
    expected = [[("CAT", 0), ("IX", 300), ("RUN", 600)], [("DOG", 1000), ("SLEEP", 1500)]]
    signloci.write(signloci.annotate(document), out := tmp_path / "out.eaf")
    etree.XMLSchema(file=str(data / "elan-schema/EAFv3.0.xsd")).assertValid(etree.parse(out))
    for each in (document, signloci.read(out, pose=False)):
        assert [[(s.gloss, s.start_ms) for s in u.signs] for u in each.utterances] == expected
        assert each.points[0].referent == "CAT"
    assert b"CAT IX RUN" in out.read_bytes()


def utterances(document):
    return [" ".join(sign.gloss for sign in each.signs) for each in document.utterances]


def test_where_utterances_end(read):
    glosses = [*signed("CAT IX RUN"), *signed("DOG SLEEP", 2000)]
    spans = {"Gloss": glosses, "CLU": [(0, 950, "u1"), (950, 3000, "u2")]}
    assert utterances(read(spans)) == ["CAT IX RUN DOG SLEEP"]
    assert utterances(read(spans, pause=0.6)) == ["CAT IX RUN", "DOG SLEEP"]
    spans["Translation"] = [(0, 3000, "The cat runs and the dog sleeps.")]
    assert utterances(read(spans, pause=0.6)) == ["CAT IX RUN", "DOG SLEEP"]
    document = read(spans, utterance="clu")
    assert utterances(document) == ["CAT IX", "RUN DOG SLEEP"]
    assert [(u.id, len(u.translations)) for u in document.utterances] == [("u1", 0), ("u2", 1)]
    assert read(spans, utterance="Translation").utterances[0].translations


def test_role_shift_goes_to_the_signs_within_it(read):
    spans = {"Gloss A": ANA, "Gloss B": signed("DOG SLEEP"), "Acting A": [(390, 1400, "cat")]}
    document = read(spans, role_shift="Acting A")
    assert [sign.role_shift for sign in document.signs] == ["", "cat", "cat", "", ""]


def test_other_tiers_are_read_on_request_for_each_signer(read):
    spans = {"Gloss A": ANA, "Gloss B": BEN, "Gaze_B": [(0, 9, "up")], "Gaze_A": [(5, 9, "down")]}
    document = read(spans | {"Gaze shift": [(0, 1, "x")]}, tier=["gaze", "absent"])
    assert [(each.name, each.signer, each.spans) for each in document.other_tiers] == [
        ("gaze", "B", [(0, 9, "up")]),
        ("gaze", "A", [(5, 9, "down")]),
    ]
    assert document.unread == ["Gaze shift"]


def test_the_tiers_of_a_file_are_listed_whether_or_not_it_is_read():
    assert [tuple(each) for each in tiers_of(FAULTS / "gloss-type.eaf")] == [
        ("Signer one", 3, "P1", ("OTTER", "IX", "SLEEP")),
        ("Notes", 1, "P1", ("fast",)),
    ]
    assert [each.name for each in tiers_of(FAULTS / "frames.csv")] == ["start", "end", "gloss"]
    assert tiers_of(FAULTS / "asl.txt") == []


def test_a_tier_renamed_by_elan_itself(data):
    renamed = signloci.read(data / "elan-saved/demo-rename.eaf", pose=False)
    assert who(renamed) == who(signloci.demo_document())
    assert len(renamed.signs) == 47


@pytest.mark.parametrize("command", ["convert", "annotate"])
@pytest.mark.parametrize(
    ("renames", "signers"),
    [
        ({"gloss Marta": "Hands"}, ["Marta", "Ben"]),
        ({"translation und Ben": "Said"}, ["Marta", "Ben"]),
        (
            {f"{n} Marta": f"{n} X1" for n in ("gloss", "utterance", "translation und")},
            ["X1", "Ben"],
        ),
    ],
)
def test_our_own_output_with_tiers_renamed(cli, tmp_path, command, renames, signers):
    table, out = tmp_path / "in.csv", tmp_path / "out.eaf"
    rows = "0,400,Marta,CAT,A cat.\n500,900,Marta,IX,\n2000,2400,Ben,DOG,A dog.\n"
    table.write_text("start,end,signer,gloss,translation\n" + rows)
    assert cli(command, table, "-o", out).exit_code == 0
    tree = etree.parse(out)
    assert set(renames) <= set(tree.xpath("TIER/@TIER_ID"))
    for element in tree.iter("TIER"):
        for key in {"TIER_ID", "PARENT_REF"}.intersection(element.keys()):
            element.set(key, renames.get(element.get(key), element.get(key)))
    tree.write(out)
    found = signloci.read(out, pose=False).utterances
    assert [(u.signer, len(u.signs), *u.translations.values()) for u in found] == [
        (signers[0], 2, "A cat."),
        (signers[1], 1, "A dog."),
    ]


def test_an_ignored_tier_or_column_is_not_guessed(tmp_path):
    spans = {"Gloss A": ANA, "Gloss B": BEN, "Said": [(0, 1400, "The cat runs away.")]}
    path = make_eaf(tmp_path / "a.eaf", spans, participants={"Gloss A": "Ana", "Said": "Ana"})
    assert signloci.read(path).utterances[0].translations
    signloci.write(signloci.annotate(signloci.read(path)), tmp_path / "b.eaf")
    (tmp_path / "c.csv").write_text("Gloss A,Gloss B,Said\nCAT,,x\nIX,,y\nRUN,,z\n,DOG,\n")
    for name in ("a.eaf", "b.eaf", "c.csv"):
        document = signloci.read(tmp_path / name, ignore=["Said", "Gloss B", "absent"])
        assert [sign.gloss for sign in document.signs] == ["CAT", "IX", "RUN"]
        assert not document.utterances[0].translations
        assert document.tier_reasons["Said"] == "you chose not to read it"
        assert "Said" in document.unread


@pytest.mark.parametrize(
    "names",
    [("Gloss active", "Gloss passive"), ("glosa prawa", "glosa lewa"), ("ID_1_oik", "ID_1_vas")],
)
def test_hands_that_share_no_sign_are_still_one_signer(tmp_path, names):
    path = make_eaf(tmp_path / "a.eaf", dict(zip(names, (ANA, BEN), strict=True)))
    signs = signloci.read(path).signs
    assert (len(signs), len({s.signer for s in signs}), len({s.hand for s in signs})) == (5, 1, 2)


def test_unknown_words_do_not_make_two_signers_of_one_participant(tmp_path):
    spans = {"Gloss jobb": ANA, "Gloss bal": BEN}
    path = make_eaf(tmp_path / "a.eaf", spans, participants=dict.fromkeys(spans, "Ana"))
    with pytest.raises(SignlociError, match="two hands of one signer, or two signers"):
        signloci.read(path)

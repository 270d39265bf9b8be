import pytest

from signloci import pairs
from signloci.support.errors import SignlociError
from signloci.translation import rules, spanish
from signloci.translation.words import Word

TREEBANK = """\
# text = Vendrás al Museo_de_Cera.
1\tVendrás\tvenir\tVERB\t_\tNumber=Sing|Person=2|Tense=Fut\t_\t_\t_\t_
2-3\tal\t_\t_\t_\t_\t_\t_\t_\t_
2\ta\ta\tADP\t_\t_\t_\t_\t_\t_
3\tel\tel\tDET\t_\t_\t_\t_\t_\t_
4\tMuseo_de_Cera\tMuseo_de_Cera\tPROPN\t_\t_\t_\t_\t_\t_
5\t.\t.\tPUNCT\t_\t_\t_\t_\t_\t_

"""


@pytest.mark.parametrize(
    ("spanish_text", "glosses"),
    [
        ("Los gatos del vecino están en el tejado.", "GATO VECINO TEJADO"),
        ("El gato no come.", "GATO COMER NO"),
        ("EL GATO NO COME", "GATO COMER NO"),
        ("El tren no ha llegado", "TREN LLEGAR NO"),
        ("El tren llegará tarde.", "TREN FUTURO LLEGAR TARDE"),
        ("¿Quieres café?", "INDX.PRO:2sg QUERER CAFÉ"),
        ("¿Tú quieres café?", "INDX.PRO:2sg QUERER CAFÉ"),
        ("Mi hermano trabaja aquí.", "HERMANO PROPIO INDX.PRO:1sg TRABAJAR INDX.LOC"),
        ("Este libro es viejo.", "INDX.DEM LIBRO VIEJO"),
        ("Ana tiene que estudiar.", "ANA NECESITAR ESTUDIAR"),
        ("No me gusta el ruido.", "INDX.PRO:1sg GUSTAR NO RUIDO"),
        ("El mayor y el rayo", "MAYOR RAYO"),  # `yo` inside a word is no pronoun
        ("El gato se fue.", "GATO IR"),
        ("El gato fue al tejado.", "GATO IR TEJADO"),
        ("El gato fue negro.", "GATO NEGRO"),
        ("Explícamelo.", "EXPLICAR"),
        ("", ""),
        ("¿...?", ""),
    ],
)
def test_lse_rules(spanish_text, glosses):
    assert rules.load("lse").translate([spanish_text]) == [glosses]


def test_a_form_is_read_by_the_word_before_it():
    def tag(*tokens):
        return spanish.lexicon().analyse(tokens)[-1].upos

    assert (tag("el", "trabajo"), tag("yo", "trabajo")) == ("NOUN", "VERB")


def test_a_lexicon_finds_lemmas_by_analogy():
    treebank = [
        [Word(f"{stem}aban", f"{stem}ar", "VERB"), Word("y", "y", "CCONJ")]
        for stem in ("cant", "salt", "mir")
    ]
    lexicon = spanish.count_lexicon([*treebank, [Word("nadar", "nadar", "VERB")]])
    lemmatise = spanish.by_analogy(lexicon)
    assert [lemmatise("nadaban"), lemmatise("volaban")] == ["nadar", "volaban"]


def test_silver_glosses_carry_their_words_tags(tmp_path):
    path = tmp_path / "bank.conllu"
    path.write_text(TREEBANK, encoding="utf-8")
    [example] = pairs.silver([path])
    assert example.glosses.tokens == ("INDX.PRO:2sg", "FUTURO", "VENIR", "MUSEO-DE-CERA")
    assert example.glosses.tags == ("PRON", "VERB", "VERB", "PROPN")
    assert example.text.tokens == ("Vendrás", "al", "Museo", "de", "Cera", ".")
    assert example.text.tags == ("VERB", "ADP", "PROPN", "ADP", "PROPN", "PUNCT")


@pytest.mark.parametrize("name", ["out.conllu", "out.txt", "out.csv", "out.jsonl", "folder"])
def test_silver_is_read_back_as_training_data(cli, tmp_path, name):
    text = tmp_path / "text.txt"
    text.write_text("Yo no como pan.\n\n¡...!\nEl gato duerme aquí.\n", encoding="utf-8")
    assert cli("silver", text, "--rules", "lse", "-o", tmp_path / name).exit_code == 0
    read, made = pairs.read([tmp_path / name]).examples, pairs.silver([text])
    assert len(made) == 2
    assert [(e.glosses, e.text.tokens) for e in read] == [(e.glosses, e.text.tokens) for e in made]


def test_silver_never_replaces_its_input(cli, tmp_path):
    path = tmp_path / "bank.conllu"
    path.write_text(TREEBANK, encoding="utf-8")
    assert cli("silver", path, "-o", path).exit_code == 1
    assert path.read_text(encoding="utf-8") == TREEBANK


def test_rules_of_ones_own(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(
        '[[rule]]\nmatch = [{ upos = "NUM" }, { upos = "NOUN" }]\nwrite = [2, { gloss = "N" }, 1]'
    )
    assert rules.load(str(path)).translate(["tres gatos"]) == ["GATO N TRES"]


@pytest.mark.parametrize(
    "text",
    ["[[rule", "[[rule]]\nmatch = []", "[[rule]]\nmatch = [{ form = 'a' }]\nwrite = [2]", "a = 1"],
)
def test_bad_rules_are_refused(tmp_path, text):
    (path := tmp_path / "bad.toml").write_text(text)
    with pytest.raises(SignlociError, match="not a file of rules"):
        rules.load(str(path))

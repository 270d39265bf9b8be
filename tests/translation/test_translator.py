import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from translation import toy

import signloci
from signloci import translation
from signloci.document import Document, Sign, Utterance
from signloci.support.errors import SignlociError

TRAIN, UNSEEN = toy.lines()[:105], toy.lines()[105:]
FROZEN = Path(__file__).parent / "frozen"


@pytest.fixture(scope="module")
def to_text():
    return toy.trained(TRAIN, "gloss2text")


@pytest.fixture(scope="module")
def model(to_text, tmp_path_factory):
    to_text.save(path := tmp_path_factory.mktemp("model") / "to_text.model")
    return path


def test_unseen_sentences_are_reordered_and_written_as_text(to_text):
    glosses, texts = zip(*UNSEEN, strict=True)
    assert to_text.translate(glosses) == list(texts)


def test_glosses_come_out_in_the_corpus_convention_and_new_words_are_copied():
    to_gloss = toy.trained(TRAIN, "text2gloss")
    glosses, texts = zip(*UNSEEN, strict=True)
    assert to_gloss.translate(texts) == list(glosses)
    assert set(to_gloss.translate(["The dog sees a zebra."])[0].split()) >= {"HOUND2", "ZEBRA"}


def test_an_unknown_gloss_gives_its_word(to_text):
    assert "zebra" in to_text.translate(["CAT1 ZEBRA3 LOOK1"])[0]


def test_letter_case_and_variants_change_nothing(to_text):
    lines = [
        "CAT1 FOX1 HELP1",
        "cat1 fox1 help1",
        "Cat7  FOX\u00a0help2 .",
        "CAT1￨X FOX1￨X HELP1￨X",
    ]
    assert set(to_text.translate(lines)) == {"The cat helps a fox."}


def test_a_line_does_not_depend_on_the_others(to_text):
    lines = ["HORSE1 CAT1", "FEAR1 FOX1 FOX1 ZEBRA", "SHEEP1 HELP1 BIRD3 LOOK1 CAT1"]
    assert to_text.translate(lines) == [to_text.translate([line])[0] for line in lines]


def test_a_very_long_line_is_translated_to_its_end(to_text):
    [line] = to_text.translate(["CAT1 FOX1 HELP1 " * 100 + "SHEEP1 BIRD3 FEAR1"])
    assert "sparrow" in line


@pytest.mark.parametrize("size", [1, 5, 30])
def test_a_tiny_corpus_is_at_least_remembered(size):
    glosses, texts = zip(*TRAIN[:size], strict=True)
    assert toy.trained(TRAIN[:size], "gloss2text").translate(glosses) == list(texts)


def test_a_name_is_neither_lost_nor_taken_for_a_word_like_it():
    corpus = [("MADRE VIVIR AQUÍ", "La madre vive aquí."), ("INDX DORMIR", "Hoy Nuria duerme.")] * 2
    to_gloss = toy.trained(corpus, "text2gloss", "lse")
    lines = to_gloss.translate(["Vive en Madrid.", "Hoy Nuria vive aquí."])
    assert "MADRID" in lines[0].split() and "MADRE" not in lines[0]
    assert "NURIA" in lines[1].split()


def test_spanish_is_inflected_from_what_is_shipped():
    corpus = [("GATO DORMIR", "El gato duerme."), ("INDX.PRO:1sg LEER", "Yo leo.")]
    [line] = toy.trained(corpus, "gloss2text", "lse").translate(["INDX.PRO:1sg QUERER AGUA"])
    assert {"quiero", "quería"} & set(line.lower().split())


def test_negation_is_neither_lost_nor_invented():
    # The invented signer negates with the head alone, so no gloss shows it.
    corpus = [("GATO COMER", "El gato no come."), ("PERRO COMER", "El perro no come.")] * 5
    [glosses] = toy.trained(corpus, "text2gloss", "lse").translate(["El gato no come."])
    [text] = toy.trained(corpus, "gloss2text", "lse").translate(["GATO COMER"])
    assert "NO" in glosses.split()
    assert "gato" in text
    assert "no" not in text.lower().split()


def test_monolingual_text_decides_between_equal_choices():
    corpus = [("SOFA", "couch"), ("SOFA", "settee"), ("RED", "red")]
    for word in ("couch", "settee"):
        translator = toy.trained(corpus, "gloss2text", monolingual=[f"red {word}"] * 20)
        assert translator.translate(["RED SOFA"]) == [f"red {word}"]


def test_training_twice_gives_the_same_file(model, tmp_path):
    toy.trained(TRAIN, "gloss2text").save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == model.read_bytes()


def test_the_number_of_threads_does_not_change_the_model(tmp_path):
    data = toy.write(tmp_path, toy.varied(300))
    for threads in "12":
        names = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"
        line = [sys.executable, "-m", "signloci", "train", "translator", *data]
        line += ["--direction", "gloss2text", "--convention", "plain", "-o", tmp_path / threads]
        subprocess.run(line, env=os.environ | dict.fromkeys(names, threads), check=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


@pytest.mark.parametrize("name", ["phrases-1.model", "phrases-2.model"])
def test_a_stored_model_of_each_version_translates_and_keeps_its_pairs(name, tmp_path):
    glosses, texts = zip(*UNSEEN, strict=True)
    translation.load(FROZEN / name).save(tmp_path / name)
    for path in FROZEN / name, tmp_path / name:
        assert translation.load(path).translate(glosses) == list(texts)
    assert stored(tmp_path / name, "manifest.json")["version"] == 2
    for field in "pairs", "units":
        assert stored(tmp_path / name)[field] == stored(FROZEN / name)[field]


def stored(path, part="phrases.json"):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read(part))


def test_a_retold_sentence_gets_its_translation_unless_that_loses_a_new_word():
    told = ("CAT1 FOX1 UMBRELLA HELP1", "Under one umbrella, cat and fox get along.")
    translator = toy.trained([*TRAIN, told], "gloss2text")
    retold, new = translator.translate(["FOX1 UMBRELLA CAT1 HELP1", f"{told[0]} ZEBRA"])
    assert retold == told[1]
    assert "zebra" in new.lower()


@pytest.mark.parametrize(
    "damage",
    [
        {"pairs": []},
        {"pairs": [[["a"], ["b"], [[0, 5]], []]]},
        {"networks": [{"hidden": [[1.0]], "output": []}]},
        {"weights": "heavy"},
    ],
)
def test_a_damaged_model_is_named_as_such(model, tmp_path, damage):
    with zipfile.ZipFile(model) as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name in good.namelist():
            part = json.loads(good.read(name))
            bad.writestr(name, json.dumps(part | damage if name == "phrases.json" else part))
    with pytest.raises(SignlociError, match="damaged"):
        translation.load(tmp_path / "bad")


@pytest.fixture
def own_model(tmp_path):
    rules = tmp_path / "mine.toml"
    rules.write_text("""signs = [{ pattern = 'N_(?P<text>.+)', kind = "name" }]""")
    toy.trained(TRAIN[:30], "gloss2text", str(rules)).save(path := tmp_path / "own.model")
    rules.unlink()
    return path


def test_a_model_carries_the_users_own_convention(own_model):
    line = [sys.executable, "-m", "signloci", "translate", "--model", own_model]
    done = subprocess.run(line, input="N_ANNA\n", capture_output=True, text=True, check=True)
    assert done.stdout.strip(".\n").split()[-1:] == ["Anna"]
    assert "N" not in done.stdout.split()


def test_a_faulty_convention_in_a_model_is_refused(own_model, tmp_path):
    with zipfile.ZipFile(own_model) as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, good.read(name).replace(b"N_(?P<text>", b"N_((?P<text>"))
    with pytest.raises(SignlociError, match="damaged"):
        translation.load(tmp_path / "bad")


def document(convention="plain"):
    signs = [Sign(gloss) for gloss in ("CAT1", "FOX1", "HELP1")]
    utterances = [Utterance(signs, translations={"und": "Mine."}), Utterance()]
    return Document(name="invented", utterances=utterances, convention=convention)


def test_a_draft_stands_beside_a_persons_translation(model):
    first, second = signloci.annotate(document(), translator=model).utterances
    assert (first.translations, first.drafts) == ({"und": "Mine."}, {"und": "The cat helps a fox."})
    assert second.drafts == {}


@pytest.mark.parametrize(
    ("direction", "message"), [("text2gloss", "other direction"), ("gloss2text", "learned dgs")]
)
def test_a_draft_needs_the_right_model(direction, message):
    with pytest.raises(SignlociError, match=message):
        translation.draft(document("lse"), toy.trained(TRAIN[:3], direction, "dgs"))


def test_one_line_out_for_each_line_in(cli, model):
    typed = "\r\nCAT1 FOX1 HELP1\r\n  \r\nCAT1\u2028FOX1\x0cHELP1\r\n\r\nCAT1 FOX1 HELP1"
    result = cli("translate", "--model", model, stdin=typed.encode("utf-16"))
    assert result.stdout == "\n{0}\n\n{0}\n\n{0}\n".format("The cat helps a fox.")
    assert cli("translate", "--model", model, stdin="").stdout == ""


def test_translate_by_rules_from_a_file(cli, tmp_path):
    (path := tmp_path / "text.txt").write_text("El pequeño no lee.\n\n", encoding="utf-8-sig")
    assert cli("translate", "--rules", "lse", path).stdout == "PEQUEÑO LEER NO\n\n"


@pytest.mark.parametrize("repeat", [False, True])
def test_train_with_two_dev_files(cli, tmp_path, repeat):
    glosses, text = toy.write(tmp_path, TRAIN[:3], "dev")
    dev = ["--dev", glosses, *["--dev"] * repeat, text]
    data = reversed(toy.write(tmp_path, TRAIN[:30]))
    options = ["--direction", "gloss2text", "--convention", "plain", "-o", tmp_path / "m"]
    result = cli("train", "translator", *data, *dev, *options)
    assert "30 pairs" in result.stdout
    assert "BLEU 100.00" in result.stdout
    assert translation.load(tmp_path / "m").surface.language == "en"


@pytest.mark.parametrize(
    ("glosses", "text", "message"),
    [
        ("A\nB\n", "One.\n", "has 2 lines"),
        ("", "", "empty"),
        ("A\n\n", "\nTwo.\n", "no utterance with both"),
        ("A " * 200, "Long.", "limit of 150"),
    ],
)
def test_unusable_training_data(cli, tmp_path, glosses, text, message):
    paths = tmp_path / "gloss.txt", tmp_path / "text.txt"
    paths[0].write_text(glosses)
    paths[1].write_text(text)
    result = cli("train", "translator", *paths, "--direction", "gloss2text", "-o", tmp_path / "m")
    assert (result.exit_code, (tmp_path / "m").exists()) == (1, False)
    assert message in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "translate",
        "translate --model m --rules lse",
        "train translator a --direction gloss2text -o m --epochs 3",
        "train translator a --direction gloss2text -o m --method pretrained",
    ],
)
def test_bad_calls(cli, arguments):
    assert cli(*arguments.split()).exit_code == 2

"""Drafts from a language model, and the check of what they drop. The signing is invented."""

from pathlib import Path

import pytest
from fake_llm import asked, completion, lower_case, read_batch, response_line, text_of, write_batch

import signloci
from signloci import conventions
from signloci.document import Document, Sign, Signer, Utterance
from signloci.translation.llm.faithfulness import Checker

PAIRS = {
    "GATO DORMIR": "El gato duerme.",
    "PERRO COMER": "El perro come.",
    "LUGO IR": "Voy a Lugo.",
}


@pytest.fixture
def translate(cli, fake):
    Path("g.txt").write_text("\n".join(PAIRS), "utf-8")
    Path("es.txt").write_text("\n".join(PAIRS.values()), "utf-8")

    def run(lines, *arguments, source=("--llm", fake.url)):
        examples = ("--examples", "g.txt", "--examples", "es.txt", "--convention", "lse")
        return cli("translate", "--model", "llm", *source, *examples, *arguments, stdin=lines)

    return run


def test_one_line_out_for_each_line_in_with_the_nearest_examples(fake, translate):
    result = translate("GATO￨NOUN GRANDE￨ADJ\n\nLUGO\n", "--direction", "gloss2text")
    assert result.stdout == "gato grande\n\nlugo\n"
    (body,) = fake.bodies
    assert "into Spanish" in body["messages"][0]["content"]
    assert "GATO DORMIR => El gato duerme." in text_of(body) and "PERRO" not in text_of(body)


def test_text_to_glosses(fake, translate):
    assert translate("el perro ladra\n", "--direction", "text2gloss").stdout == "EL PERRO LADRA\n"
    assert "El perro come. => PERRO COMER" in text_of(fake.bodies[0])


def test_windows_show_their_neighbours_and_shrink_to_fit(fake, translate):
    overflow = 400, {"error": "the request exceeds the available context size"}
    fake.reply = lambda body: overflow if len(asked(body)) > 10 else fake.well(body)
    lines = "".join(f"CASA{'S' * n}\n" for n in range(45))
    assert translate(lines).stdout == lines.lower()
    second = next(text_of(body) for body in fake.bodies if asked(body) == list(range(11, 21)))
    assert "\n10 CASA" in second and "\n11* CASA" in second and "\n21 CASA" in second


def test_a_bad_answer_never_shifts_the_lines(fake, translate):
    given = [(1, "uno\ndos"), (9, "lejos"), (3, "a"), (3, "b"), (4, "bla " * 99), (5, "fin")]
    fake.say({"lines": [{"id": number, "translation": text} for number, text in given]})
    result = translate("A\nB\nC\nD\nE\n")
    assert result.stdout == "uno dos\n\n\n\nfin\n"
    assert "drafted 2 of 5 lines. The others have no draft (3 nonsense)" in result.stderr


def test_what_a_draft_drops_is_flagged_and_counted(fake, translate):
    fake.say({"lines": [{"id": n, "translation": "Voy."} for n in (1, 2, 3)]})
    result = translate("LUGO IR NO\nIR\nDOS IR\n")
    assert result.stdout == "Voy.\n" * 3
    assert (
        "line 1: check the name LUGO, the negation\nline 3: check the number 2\n" in result.stderr
    )
    assert "may drop a name: 1, a number: 1, a negation: 1." in result.stderr


def test_by_files(cli, translate):
    result = translate("GATO\nPERRO\n", source=("--llm-requests", "q.jsonl"))
    assert result.exit_code == 0 and result.stdout == "" and "1 request," in result.stderr
    write_batch(Path("a.jsonl"), map(response_line, read_batch(Path("q.jsonl"))))
    command = "translate", "--model", "llm", "--llm-responses", "a.jsonl"
    assert cli(*command, stdin="GATO\nPERRO\n").stdout == "gato\nperro\n"
    stale = cli(*command, stdin="PERRO\nGATO\n")
    assert stale.exit_code == 1 and stale.stdout == "" and "another version" in stale.stderr


def test_a_documents_drafts_know_the_referents_but_not_their_own_translation(fake, read_story):
    document = read_story()
    document.signs[3].referent = "DOG"
    signloci.annotate(document, translator="llm", llm=fake.url)
    text = text_of(fake.bodies[0])
    assert "2* A: IX-3p{DOG} BARK" in text and "3* A: IX-1p LAUGH" in text
    assert "barked" not in text
    assert document.utterances[2].drafts == {"en": "ix-1P laugh"}
    assert document.utterances[2].translations == {"en": "I laughed."}


@pytest.mark.parametrize("direction", ["gloss2text", "text2gloss"])
def test_no_participants_code_is_sent_with_the_examples(fake, cli, direction):
    signs = [
        Sign("KNOW", "HH12", start_ms=0, end_ms=9),
        Sign("S047", "HH12", start_ms=9, end_ms=20),
    ]
    said = Utterance(signs, "HH12", translations={"en": "I know s047 and HH12's dog."})
    corpus = Document(name="corpus", utterances=[said], signers={"HH12": Signer("S047")})
    signloci.write(corpus, "corpus.jsonl")
    options = "--direction", direction, "--examples", "corpus.jsonl", "--llm", fake.url
    cli("translate", "--model", "llm", *options, stdin="KNOW\n")
    sent = text_of(fake.bodies[0])
    assert "KNOW X" in sent and "I know X and X's dog." in sent


def test_a_flag_stays_with_its_draft_in_the_output(fake, cli, story_file):
    def reply(body):
        content = lower_case(body)
        content["lines"][0]["translation"] = "Somebody met a dog."
        return 200, completion(content)

    fake.reply = reply
    cli("annotate", story_file(), "-o", "a.eaf", "--translator", "llm", "--llm", fake.url)
    assert "Somebody met a dog. [check the name ANN]" in Path("a.eaf").read_text("utf-8")


def dropped(name, glosses, text, backwards=False):
    convention = conventions.load(name)
    checker = Checker(convention, [convention.language] * 2, [])
    if backwards:
        return list(map(str, checker.dropped_from_text(text, glosses.split())))
    return list(map(str, checker.dropped_from_glosses(glosses.split(), text)))


@pytest.mark.parametrize(
    ("convention", "glosses", "faithful", "faithless", "flag"),
    [
        ("lse", "DT:MARÍA VENIR", "Viene Maria.", "Viene ella.", "the name MARÍA"),
        ("lse", "MES(CINCO) ESPERAR2", "Esperé 5 meses.", "Esperé seis meses.", "the number 5"),
        ("lse", "VEINTE CINCO", "Son veinticinco.", "Son cinco.", "the number 20"),
        ("lse", "INDX.PRO:3sg IR NO", "Nunca va.", "Él va.", "the negation"),
        ("asl", "fs-ANN NOT COME", "Anna didn’t come.", "Ann came.", "the negation"),
        ("asl", "LIKE+NEG", "I don't like it.", "I like it.", "the negation"),
        ("asl", "TWENTY FIVE BOOK_2", "25 books.", "Twenty books.", "the number 5"),
        ("dgs", "$NUM-EINER1A:3 HAUS2A", "Drei Häuser.", "Zwei Häuser.", "the number 3"),
        ("dgs", "$ALPHA1:O-L-E KOMMEN1", "Ole kommt.", "Er kommt.", "the name OLE"),
        ("swl", "PRO1 VETA-INTE", "Jag vet inte.", "Jag vet.", "the negation"),
    ],
)
def test_what_text_drops(convention, glosses, faithful, faithless, flag):
    assert dropped(convention, glosses, faithful) == []
    assert dropped(convention, glosses, faithless) == [flag]


def test_what_glosses_drop():
    text = "Ayer Luis no compró 3 libros."
    assert dropped("lse", "AYER SN:Luis LIBRO TRES COMPRAR NO", text, backwards=True) == []
    assert dropped("lse", "AYER LIBRO3 COMPRAR", text, backwards=True) == [
        "the name Luis",
        "the number 3",
        "the negation",
    ]

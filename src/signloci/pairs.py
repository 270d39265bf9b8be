"""Files to examples for training a translator, and silver examples to files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from signloci import conventions, files, formats, pipeline
from signloci.document import Document, Sign, Utterance
from signloci.errors import SignlociError
from signloci.formats import parallel
from signloci.formats.conllu.words import BEFORE
from signloci.formats.options import ReadOptions
from signloci.linearize import linearize
from signloci.translation import examples, rules, spanish
from signloci.translation.base import Example
from signloci.translation.text import detokenize, join_tagged, read_text
from signloci.translation.words import Word


class Corpus(NamedTuple):
    examples: list[Example]
    convention: str  # as given, or else its name
    language: str  # of the text; empty if not known


def read(paths: Sequence[Path], options: ReadOptions | None = None, language: str = "") -> Corpus:
    """Glosses and their translations, with any tags, from files of lines or from transcripts."""
    options = options or ReadOptions()
    documents = parallel.read_pairs(paths, options)
    pipeline._linearize(documents, options.convention, "plain")
    names = sorted({document.convention for document in documents})
    if len(names) > 1:
        raise SignlociError(
            f"the files follow different conventions: {', '.join(names)}.",
            "Train on one at a time, or name the one that they share with --convention.",
        )
    language = language or examples.language_of(documents)
    return Corpus(
        examples.examples_of(documents, language), options.convention or names[0], language
    )


def silver(paths: Sequence[Path], rules_name: str = "lse") -> list[Example]:
    """Tagged synthetic pairs from Spanish treebanks (CoNLL-U), or from text with a sentence a line."""
    rewriting = rules.load(rules_name)
    made = (rewriting.example(words) for path in paths for words in spanish_sentences(path))
    found = [example for example in made if example.glosses.tokens]
    if not found:
        raise SignlociError(
            "there is no sentence that gives a gloss.",
            "Name a CoNLL-U treebank, or Spanish text with one sentence a line.",
            path=paths[0] if len(paths) == 1 else None,
        )
    return found


def spanish_sentences(path: Path) -> Iterator[list[Word]]:
    """As a treebank has them, or else analysed with the shipped lexicon."""
    if formats.format_of(path) != "conllu":
        for line in filter(str.strip, files.read_lines(path)):
            yield spanish.lexicon().analyse(read_text(line).tokens)
        return
    for document in formats.read(path, ReadOptions()):
        for utterance in document.utterances:
            words = _written_words(utterance.signs)
            bare = not any(token.upos for token in utterance.signs)
            yield spanish.lexicon().analyse([word.form for word in words]) if bare else words


def write_silver(made: Sequence[Example], path: Path) -> list[Path]:
    """One file in the format that its name says, or a folder of two line-aligned tagged files."""
    if not path.suffix or path.is_dir():
        written = [path / "gloss.txt", path / "es.txt"]
        for target, side in zip(written, ("glosses", "text"), strict=True):
            lines = (f"{join_tagged(getattr(example, side))}\n".encode() for example in made)
            files.write_chunks(target, lines)
        return written
    if formats.format_of(path) == "txt":
        rows = (f"{join_tagged(each.glosses)}\t{detokenize(each.text.tokens)}\n" for each in made)
        files.write_chunks(path, (row.encode() for row in ("gloss\ttext_es\n", *rows)))
        return [path]
    document = Document(name=files.plain_name(path).stem, extra={"linear": "yes"})
    for number, example in enumerate(made, 1):
        tagged = zip(example.glosses.tokens, example.glosses.tags, strict=True)
        signs = [Sign(gloss, upos=tag, human=frozenset({"upos"})) for gloss, tag in tagged]
        text = {"es": detokenize(example.text.tokens)}
        document.utterances.append(Utterance(signs, id=str(number), translations=text))
    linearize(document, conventions.load("lse"))
    pipeline.write(document, path)
    return [path]


def _written_words(tokens: Sequence[Sign]) -> list[Word]:
    """A treebank splits `del` and `darse`. Here each is one word again, read as its first part."""
    words, skip = [], 0
    for token in tokens:
        if skip > 0:
            skip -= 1
            continue
        columns, form = token.extra or {}, token.gloss
        for line in columns.get(BEFORE, "").splitlines():
            numbers, whole, *_ = line.split("\t")
            first, dash, last = numbers.partition("-")
            if dash:
                form, skip = whole, int(last) - int(first)
        lemma = columns.get("lemma", token.gloss)
        words.append(Word(form, lemma, token.upos or "X", columns.get("feats", "")))
    return words

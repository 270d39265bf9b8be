"""Translation on files: pairs to train on, silver pairs, lines to translate and lines to score."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from signloci import conventions, formats, pipeline
from signloci.conventions.linearize import linearize
from signloci.corpus import batch
from signloci.document import TAG_MARK, Document, Sign, Utterance
from signloci.formats.conllu.words import BEFORE
from signloci.formats.options import ReadOptions
from signloci.formats.tokens import with_tag_marks
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent
from signloci.translation import Translator, examples, rules, spanish
from signloci.translation.base import Direction, Example, Sentence
from signloci.translation.text import detokenize, join_tagged, read_text, split_tagged
from signloci.translation.words import Word


class Corpus(NamedTuple):
    examples: list[Example]
    convention: str  # as given, or else its name
    language: str  # of the text; empty if not known
    participants: frozenset[str] = frozenset()  # the signers' ids and codes


def read(paths: Sequence[Path], language: str = "", **options: Any) -> Corpus:
    """Glosses and their translations, with any tags, from files of lines or from transcripts.

    The `options` are those of `signloci.read`.
    """
    documents = pipeline.read_pairs(_with_folders(paths), **options)
    names = sorted({document.convention for document in documents})
    if len(names) > 1:
        raise SignlociError(
            f"the files follow different conventions: {', '.join(names)}.",
            "Train on one at a time, or name the one that they share with --convention.",
        )
    language = language or examples.language_of(documents)
    return Corpus(
        examples.examples_of(documents, language),
        str(options.get("convention") or names[0]),
        language,
        frozenset(
            name
            for document in documents
            for key, signer in document.signers.items()
            for name in (key, signer.participant)
        ),
    )


def silver(paths: Sequence[Path], rules_name: str = "lse") -> list[Example]:
    """Tagged synthetic pairs from Spanish treebanks (CoNLL-U) or text, one sentence a line."""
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


def write_silver(made: Sequence[Example], path: Path, sources: Sequence[Path] = ()) -> list[Path]:
    """One file in the format that its name says, or a folder of two line-aligned tagged files."""
    is_folder = not path.suffix or path.is_dir()
    written = [path / "gloss.txt", path / "es.txt"] if is_folder else [path]
    for target in filter(Path.exists, written):
        if any(target.samefile(source) for source in sources):
            raise SignlociError("this is the input.", "Choose another name.", path=target)
    if is_folder:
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


def translate(
    translator: Translator,
    lines: Sequence[str],
    tagger: Path | None = None,
    convention: str | None = None,
    report: Report = silent,
) -> list[str]:
    """Translate lines, first tagging the glosses that lack tags if the model uses them."""
    learned = translator.manifest.convention
    if convention:
        examples.check_convention(translator, conventions.load(convention).name)
    sentences = [translator.surface.read(line) for line in with_tag_marks(lines)]
    lack_tags = any(each.tokens and not each.tags for each in sentences)
    if translator.direction is Direction.GLOSS2TEXT and translator.surface.wants_tags and lack_tags:
        from signloci import tagging

        if not convention and learned not in conventions.NAMES:
            raise SignlociError(
                f"the glosses must be tagged, which needs your own convention, {learned!r}.",
                "Name its file with --convention, or give the glosses as token￨TAG.",
            )
        named = convention or learned
        predicted = tagging.tag_lines([each.tokens for each in sentences], tagger, named)
        sentences = [
            Sentence(each.tokens, each.tags or tuple(tags))
            for each, tags in zip(sentences, predicted, strict=True)
        ]
    return translator.translate_sentences(sentences, report)


def score(translator: Translator, held_out: Sequence[Example], report: Report = silent) -> None:
    """Note in the model's manifest how well it translates the examples."""
    from signloci.metrics import translation as metrics

    to_text = translator.direction is Direction.GLOSS2TEXT
    whole = [each for each in held_out if each.glosses.tokens and each.text.tokens]
    gold = [detokenize(e.text.tokens) if to_text else " ".join(e.glosses.tokens) for e in whole]
    lines = translator.translate_sentences(
        [e.glosses if to_text else e.text for e in whole], report
    )
    if whole:
        found = metrics.score(gold, lines, side="text" if to_text else "gloss", resamples=0)
        translator.manifest.scores = {metrics.TITLES[n]: each.score for n, each in found.items()}


def lines_to_score(path: Path, expected: int | None = None) -> list[str]:
    """Less any tags. Empty lines beyond the `expected` number shift nothing, and are dropped."""
    if formats.format_of(path) in formats.FORMATS.keys() - {"txt"}:
        raise SignlociError(
            "translations are scored from plain text.",
            "Give a .txt file with one translation a line.",
            path=path,
        )
    lines = [
        detokenize(split_tagged(line).tokens) if TAG_MARK in line else line
        for line in with_tag_marks(files.read_lines(path))
    ]
    if expected is not None and (len(lines) < expected or "".join(lines[expected:]).strip()):
        raise SignlociError(
            f"it has {len(lines):,} lines, but the gold file has {expected:,}.",
            "Give one line for each gold line, and an empty one where there is no translation.",
            path=path,
        )
    return lines[:expected]


def _with_folders(paths: Sequence[Path]) -> list[Path]:
    return [
        found
        for path in paths
        for found in (batch.find_inputs([path]) if path.is_dir() else [path])
    ]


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

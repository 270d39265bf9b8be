"""Drafts from a language model, for lines and for the utterances of a document."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from signloci import conventions
from signloci.conventions import Convention
from signloci.document import Author, Document, Kind, Layer, Sign, Utterance
from signloci.document.fields import DRAFT
from signloci.document.stages import Stage
from signloci.llm import Source, asking
from signloci.llm.chat import Reply, Subject, valid
from signloci.llm.text import Signers, codes_among, inert, one_line
from signloci.support.errors import SignlociError
from signloci.translation.base import Direction, Example
from signloci.translation.examples import UNKNOWN_LANGUAGE, language_of
from signloci.translation.llm import prompt
from signloci.translation.llm.faithfulness import Checker, Dropped
from signloci.translation.llm.nearest import Nearest, Pair
from signloci.translation.llm.prompt import Line
from signloci.translation.text import detokenize, read_text, split_tagged

LIKELY = 0.8
"""A referent with less confidence is shown to the model as a guess."""

_NOTE = "The language model drafted"
_SOMEBODY = "X"  # in the place of a participant's code in an example


class Draft(NamedTuple):
    text: str = ""
    dropped: Sequence[Dropped] = ()
    failure: Reply | None = None  # why a line has no draft
    model: str = ""

    @property
    def warning(self) -> str:
        """Such as `check the name ANN, the negation`."""
        return f"check {', '.join(map(str, self.dropped))}" if self.dropped else ""


class Tally(NamedTuple):
    """Of drafts."""

    made: int
    failures: list[Reply]  # one for each line that has none
    dropping: Counter[str]  # by what they drop

    @classmethod
    def of(cls, drafts: Sequence[Draft]) -> "Tally":
        return cls(
            sum(bool(draft.text) for draft in drafts),
            [draft.failure for draft in drafts if draft.failure],
            Counter(what for draft in drafts for what in {each.what for each in draft.dropped}),
        )


class _Given(Struct):
    id: int
    translation: str


class Translator:
    """examples: pairs of the user's corpus, of which each line is shown with the nearest.
    participants: the codes, such as S047, that are to be hidden in the examples.
    language: the code of the text's language. Left out, it is that of the glosses.
    convention: of the glosses, for `translate`. Left out, it is recognised.
    """

    def __init__(
        self,
        source: Source,
        direction: Direction | str = Direction.GLOSS2TEXT,
        *,
        examples: Iterable[Example] = (),
        participants: Iterable[str] = (),
        language: str = "",
        convention: str = "",
    ) -> None:
        self.source, self.direction = source, Direction(direction)
        self._language, self._convention = language, convention
        self._to_text = self.direction is Direction.GLOSS2TEXT
        codes = codes_among(participants)
        self._pairs: list[Pair] = []
        for example in examples:
            glosses = codes.sub(_SOMEBODY, " ".join(example.glosses.tokens))
            text = codes.sub(_SOMEBODY, detokenize(example.text.tokens))
            self._pairs.append(Pair(glosses, text) if self._to_text else Pair(text, glosses))
        self._checkers: dict[tuple[str, ...], Checker] = {}
        self.tallies: dict[tuple[str, str], Tally] = {}  # by a document's path and name

    def translate(self, lines: Iterable[str]) -> list[str]:
        """One line for each line. It is empty if there was nothing to translate, or no answer."""
        return [draft.text for draft in self.drafts(lines)]

    def drafts(self, lines: Iterable[str]) -> list[Draft]:
        """The same, with what each has dropped, or why it is missing."""
        if self._to_text:
            sources = [" ".join(split_tagged(line).tokens) for line in lines]
        else:
            sources = [detokenize(read_text(line).tokens) for line in lines]
        glosses = " ".join(sources if self._to_text else (p.target for p in self._pairs)).split()
        if self._convention:
            convention = conventions.load(self._convention)
        else:
            convention = conventions.recognise({}, glosses)
        borrowed = convention.language_of(glosses)
        shown = [Line(source, inert(source)) for source in sources]
        subject = _subject("", self.direction.value, shown)
        return self._drafts(shown, subject, convention, (self._language or borrowed, borrowed))

    def stage(self) -> Stage:
        """Drafting each utterance of a document, whose own pairs are examples too.

        A draft that drops something ends with a warning. `document.notes` counts those.
        """
        if not self._to_text:
            raise SignlociError("a document's drafts are text.", "Use the direction gloss2text.")
        return Stage("translate", self._layer, gives=(), needs=("upos", "chain"))

    def _layer(self, document: Document) -> Layer:
        code = self._language or language_of([document]) or UNKNOWN_LANGUAGE
        signers = Signers(document)
        lines = [_line(utterance, code, signers) for utterance in document.utterances]
        codes = ("" if code == UNKNOWN_LANGUAGE else code, document.language)
        own = Nearest(Pair(line.source, line.known) for line in lines)
        subject = _subject(document.name, code, lines)
        drafts = self._drafts(lines, subject, conventions.of(document), codes, own)
        document.notes = [note for note in document.notes if not note.startswith(_NOTE)]
        if any(line.source for line in lines):
            self.tallies[document.path, document.name] = tally = Tally.of(drafts)
            document.notes.append(summary([tally], "utterances"))
        keys = (utterance.key for utterance in document.utterances)
        texts = dict(zip(keys, map(_with_warning, drafts), strict=True))
        author = asking.author((draft.model for draft in drafts), prompt.VERSION)
        return Layer(Author("model", author), {DRAFT + code: texts})

    @cached_property
    def _nearest(self) -> Nearest:
        return Nearest(self._pairs)

    def _drafts(
        self,
        lines: list[Line],
        subject: Subject,
        convention: Convention,
        codes: tuple[str, str],
        *more_examples: Nearest,
    ) -> list[Draft]:
        examples = (self._nearest, *more_examples)
        writer = prompt.Writer(subject, lines, self.direction, codes[0], convention, examples)
        checker = self._checker(convention, codes)
        drafts = [Draft()] * len(lines)
        for span, reply in asking.ask(
            self.source, prompt.spans(lines), writer.prompt, writer.halves
        ):
            given = _translations(reply)
            for number in writer.asked(span):
                source, text = lines[number].source, given.get(number + 1, "")
                if not text or len(text) > prompt.longest_draft(source):
                    drafts[number] = Draft(failure=asking.as_failure(reply))
                elif self._to_text:
                    dropped = checker.dropped_from_glosses(source.split(), text)
                    drafts[number] = Draft(text, dropped, model=reply.model)
                else:
                    dropped = checker.dropped_from_text(source, text.split())
                    drafts[number] = Draft(text, dropped, model=reply.model)
        return drafts

    def _checker(self, convention: Convention, codes: tuple[str, str]) -> Checker:
        key = (convention.name, *codes)
        if key not in self._checkers:
            texts = (pair.target if self._to_text else pair.source for pair in self._pairs)
            self._checkers[key] = Checker(convention, codes, texts)
        return self._checkers[key]


def summary(tallies: Collection[Tally], unit: str = "lines") -> str:
    made = sum(each.made for each in tallies)
    failures = [reply for each in tallies for reply in each.failures]
    text = f"{_NOTE} {made:,} of {made + len(failures):,} {unit}."
    if failures:
        text += f" The others have no draft ({asking.describe(failures)})."
    if made:
        dropping = sum((each.dropping for each in tallies), Counter[str]())
        text += (
            f" Drafts that may drop a name: {dropping['name']:,}, "
            f"a number: {dropping['number']:,}, a negation: {dropping['negation']:,}."
        )
    return text


def _subject(name: str, wanted: str, lines: Sequence[Line]) -> Subject:
    """`wanted` is the direction or the language: answers that were made for another are refused."""
    sources = [line.source for line in lines]
    return Subject.of(f"translation{prompt.VERSION}", name, (wanted, sources))


def _translations(reply: Reply) -> dict[int, str]:
    """By id. One that is given twice, differently, is empty."""
    found: dict[int, str] = {}
    for each in valid(reply.answer.get("lines"), _Given):
        if found.setdefault(each.id, one_line(each.translation)) != one_line(each.translation):
            found[each.id] = ""
    return found


def _with_warning(draft: Draft) -> str:
    return f"{draft.text} [{draft.warning}]" if draft.dropped else draft.text


def _line(utterance: Utterance, language: str, signers: Signers) -> Line:
    signs = [sign for sign in utterance.signs if sign.gloss.strip()]
    glosses = ["_".join(signers.hidden_in(sign.gloss).split()) for sign in signs]
    shown = (gloss + _referent(sign, signers) for gloss, sign in zip(glosses, signs, strict=True))
    texts = utterance.translations
    known = texts.get(language) or texts.get(UNKNOWN_LANGUAGE, "")
    letter = signers.letters[signs[0].signer] if signs else ""
    return Line(" ".join(glosses), f"{letter}: {' '.join(shown)}", signers.hidden_in(known))


def _referent(sign: Sign, signers: Signers) -> str:
    """I and YOU need none, unless they are somebody who is quoted."""
    letter = signers.letter_of(sign.referent)
    is_conversing = letter or sign.referent in ("signer", "addressee")
    is_plain = is_conversing and sign.reading.person in (1, 2)
    if sign.kind is not Kind.POINT or not sign.referent or is_plain:
        return ""
    is_guess = not sign.human & {"chain", "referent"} and (sign.confidence or 0) < LIKELY
    name = f"signer {letter}" if letter else signers.hidden_in(sign.referent)
    return f"{{{name}{'?' * is_guess}}}"

"""What a corpus holds, and which of its glosses break its convention: `signloci inspect`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from signloci import conventions, pipeline
from signloci.conventions import recognition, starter
from signloci.corpus.batch import in_parallel
from signloci.document import Document, Hand, Kind
from signloci.formats.tiers import TierError
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent
from signloci.tagging import gold

MANY_FILES = 50
"""Fewer are read before further processes would have started."""

_Glosses = Counter[tuple[str, Kind, str]]  # by gloss, kind and lexical form


class Fault(Struct, gc=False):
    """A gloss that breaks the convention, and where to find it."""

    file: str
    document: str
    utterance: str  # its id, or else its number
    signer: str
    hand: Hand
    start_ms: int | None
    gloss: str
    problem: str


class SignerSummary(Struct):
    name: str
    participant: str
    dominant: Hand
    hands: dict[str, int]  # signs made with each


class FileSummary(Struct, kw_only=True):
    file: str
    convention: str = ""
    convention_reason: str = ""
    language: str = ""
    documents: int = 0
    utterances: int = 0
    signs: int = 0
    points: int = 0
    tiers: dict[str, str] = {}  # what each was read as
    tier_reasons: dict[str, str] = {}
    unread: list[str] = []  # tiers that have something in them, and were not read
    unknown_tags: list[str] = []  # the file's own parts of speech that stand for no UPOS
    signers: list[SignerSummary] = []
    error: str = ""  # why the file could not be read
    annotations: dict[str, int] = {}  # on each tier or column of a file that could not be read


class GlossCount(Struct, gc=False):
    gloss: str
    count: int
    kind: Kind
    lexical: str


class Survey(Struct, kw_only=True):
    files: list[FileSummary] = []
    kinds: dict[str, int] = {}
    distinct_glosses: int = 0
    frequent: list[GlossCount] = []
    faults: list[Fault] = []
    likely_points: list[starter.Family] = []  # among the glosses that were read as words


def survey(
    paths: Sequence[Path],
    *,
    top: int = 20,
    workers: int | None = None,
    report: Report = silent,
    **options: Any,
) -> Survey:
    """Look through files, on all cores if they are many. `options` go to `pipeline.read_all`."""
    found = Survey()
    glosses: _Glosses = Counter()
    workers = workers or (1 if len(paths) < MANY_FILES else None)
    tasks = [(path, options) for path in paths]
    for summary, counts, faults in in_parallel(_look_through, tasks, workers, report):
        found.files.append(summary)
        glosses.update(counts)
        found.faults += faults
    kinds: Counter[str] = Counter()
    for (_, kind, _), count in glosses.items():
        kinds[kind.value] += count
    found.kinds = dict(kinds.most_common())
    found.distinct_glosses = len({gloss for gloss, _, _ in glosses})
    found.frequent = [
        GlossCount(gloss, count, kind, lexical)
        for (gloss, kind, lexical), count in glosses.most_common(top)
    ]
    if kinds["point"] < recognition.ENOUGH_SHARE * kinds.total():
        words = {gloss: n for (gloss, kind, _), n in glosses.items() if kind is Kind.LEXICAL}
        language = _shared(each.language for each in found.files)
        found.likely_points = starter.likely_points(words, kinds.total(), language)
    return found


def check_new(path: Path) -> None:
    """Refuse a name for a new convention file that would not load, or would replace a file."""
    if path.suffix.lower() != ".toml":
        raise SignlociError("a convention file's name ends in .toml.", "Add that.", path=path)
    if path.exists():
        raise SignlociError("there is such a file already.", "Choose another name.", path=path)


def write_convention(found: Survey, path: Path, point_patterns: Sequence[str] = ()) -> None:
    """Write a convention file to start from, with what was found as suggestions."""
    check_new(path)
    extends = _shared(each.convention for each in found.files)
    tiers = {name: each.tier_reasons.get(name, "") for each in found.files for name in each.unread}
    for each in found.files:
        tiers |= {name: f"{count:,} annotations" for name, count in each.annotations.items()}
    text = starter.text(
        extends if extends in conventions.NAMES else "plain",
        _shared(each.language for each in found.files),
        tiers,
        point_patterns,
        found.likely_points,
        sorted({tag for each in found.files for tag in each.unknown_tags}),
    )
    files.write_chunks(path, [text.encode()])


def _shared(values: Iterable[str]) -> str:
    """The value that most files have. A file of several documents may have a list: `de, en`."""
    counts = Counter(value for value in values if value and "," not in value)
    return max(counts, key=counts.__getitem__, default="")


def _look_through(path: Path, options: dict[str, Any]) -> tuple[FileSummary, _Glosses, list[Fault]]:
    try:
        documents = pipeline.read_all(path, pose=False, **options)
    except SignlociError as error:
        return _unread(path, error), Counter(), []
    signs = (sign for document in documents for sign in document.signs)
    glosses = Counter((sign.gloss, sign.reading.kind, sign.reading.lexical) for sign in signs)
    faults = [fault for document in documents for fault in _faults(path, document)]
    return _summary(path, documents, options), glosses, faults


def _unread(path: Path, error: SignlociError) -> FileSummary:
    """The tiers and their sizes tell the user which ones to name."""
    error.path = error.path or path
    tiers = error.tiers if isinstance(error, TierError) else []
    sizes = {tier.name: tier.annotations for tier in tiers}
    return FileSummary(file=str(path), error=str(error), annotations=sizes)


def _summary(path: Path, documents: list[Document], options: dict[str, Any]) -> FileSummary:
    return FileSummary(
        file=str(path),
        convention=", ".join(sorted({each.convention for each in documents})),
        convention_reason=(
            "it was named with --convention" if options.get("convention") else _why(documents)
        ),
        language=", ".join(sorted({each.language for each in documents} - {""})),
        documents=len(documents),
        utterances=sum(len(each.utterances) for each in documents),
        signs=sum(len(each.signs) for each in documents),
        points=sum(len(each.points) for each in documents),
        tiers={name: role for each in documents for name, role in each.tiers.items()},
        tier_reasons={name: why for each in documents for name, why in each.tier_reasons.items()},
        unread=list(dict.fromkeys(name for each in documents for name in each.unread)),
        unknown_tags=sorted({tag for each in documents for tag in _unknown_tags(each)}),
        signers=_signers(documents),
    )


def _why(documents: list[Document]) -> str:
    """Recognition is done again. Where it gives another answer, the file named its convention."""
    signs = (sign for document in documents for sign in document.signs)
    glosses = (each.gloss for sign in signs for each in (sign, sign.twin) if each is not None)
    with suppress(SignlociError):
        choice = recognition.choose(documents[0].tiers, glosses)
        if choice.convention.name == documents[0].convention:
            return choice.reason
    return "the file, or its format, says so"


def _unknown_tags(document: Document) -> set[str]:
    convention = conventions.of(document)
    tags = {gold.own(sign) for sign in document.signs} - {""}
    return {tag for tag in tags if not gold.upos_of(tag, convention)}


def _signers(documents: list[Document]) -> list[SignerSummary]:
    """A in one document and A in the next are counted together, unless they plainly differ."""
    hands: dict[tuple[str, str, Hand], Counter[str]] = {}
    for document in documents:
        counts = {
            name: hands.setdefault((name, signer.participant, signer.dominant), Counter())
            for name, signer in document.signers.items()
        }
        for sign in document.signs:
            counts[sign.signer][sign.hand.value or "not given"] += 1
    return [SignerSummary(*who, dict(made.most_common())) for who, made in hands.items()]


def _faults(path: Path, document: Document) -> Iterator[Fault]:
    for number, utterance in enumerate(document.utterances, 1):
        for merged in utterance.signs:
            for sign in (merged, merged.twin):
                if sign is not None and sign.reading.problem:
                    yield Fault(
                        file=str(path),
                        document=document.name,
                        utterance=utterance.id or str(number),
                        signer=sign.signer,
                        hand=sign.hand,
                        start_ms=sign.start_ms,
                        gloss=sign.gloss,
                        problem=sign.reading.problem,
                    )

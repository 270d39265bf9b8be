"""What points are known to mean: from a person's labels, or from a table in a `*-points` folder.

Resolvers are scored against these answers, and the locus tracker learns from them.
"""

import csv
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from msgspec.structs import replace

from signloci import conventions
from signloci.document import Document, Kind, Sign
from signloci.metrics import coref_documents
from signloci.support import files
from signloci.support.errors import SignlociError

Status = Literal["named", "unnamed", "signer", "none", ""]

ENDING = ".points.csv"
_COLUMNS = ("signer", "start_ms", "gloss", "status", "entity", "function", "named_by")


class Answer(NamedTuple):
    """`signer` is one of the people conversing, `none` is no referent, and empty is not known."""

    status: Status = ""
    entity: str = ""  # points with the same one corefer
    names: frozenset[str] = frozenset()  # the `name_of` each sign that names it
    function: str = ""
    letter: str = ""  # the locus in the point's gloss


Answers = Mapping[int, Answer]
"""By place in `Document.signs`."""
Paired = tuple[list[tuple[Answers, Document]], list[str]]
"""Documents with their answers, and notes on those that were left out."""


def is_open(sign: Sign) -> bool:
    """A point whose gloss does not say whom it means: any but I, YOU and WE."""
    return sign.reading.kind is Kind.POINT and sign.reading.person not in (1, 2)


def name_of(sign: Sign) -> str:
    """Its gloss, less variant marks and letter case."""
    return (sign.reading.base or sign.gloss).casefold()


def names_by_gloss(signs: Sequence[Sign]) -> dict[str, str]:
    """The name that a referent stands for, by each way of typing it, in lower case."""
    distinct = {sign.gloss: sign for sign in signs if sign.reading.kind is not Kind.POINT}.values()
    return {
        gloss.casefold(): name_of(sign)
        for field in ("lexical", "second_gloss", "base", "gloss")  # the later ones win
        for sign in distinct
        if (gloss := sign.reading.base if field == "base" else getattr(sign, field))
    }


def from_labels(document: Document, fixed: Mapping[int, str]) -> dict[int, Answer]:
    """What a person has said of a document's points. `fixed` gives the chains that they made."""
    signs = document.signs
    known = names_by_gloss(signs)
    signers = {name.casefold() for name in (*document.signers, "signer", "addressee") if name}
    members = defaultdict(list)
    for place, given in fixed.items():
        members[given].append(signs[place])
    namers = {
        chain: frozenset(name_of(sign) for sign in each if sign.reading.kind is not Kind.POINT)
        for chain, each in members.items()
    }
    personal = {
        chain for chain, each in members.items() if any(s.reading.person in (1, 2) for s in each)
    }
    answers = {}
    for place, sign in enumerate(signs):
        if not is_open(sign):
            continue
        function = sign.function if "function" in sign.human else ""
        chain = sign.chain if "chain" in sign.human else None
        typed = sign.referent.strip().casefold() if "referent" in sign.human else None
        names = namers.get(chain, frozenset()) if chain else frozenset()
        status: Status = ""
        if names or typed in known:
            status, names = "named", names | ({known[typed]} if typed in known else set())
        elif typed in signers or (chain and chain in personal):
            status = "signer"
        elif typed or (chain and (typed == "" or not sign.referent)):
            status = "unnamed"
        elif chain == "" or function == "other":
            status = "none"
        elif typed == "":
            status = "unnamed"
        entity = chain or (f"\n{min(names, default=typed)}" if typed else "")
        if status or entity or function or sign.reading.locus:
            answers[place] = Answer(status, entity, names, function, sign.reading.locus)
    return answers


def tables_in(path: Path) -> dict[str, Path]:
    """The `*.points.csv` tables that a path is or holds, by the names of their transcripts."""
    found = sorted(path.glob(f"*{ENDING}")) if path.is_dir() else [path]
    return {each.name.removesuffix(ENDING): each for each in found if each.name.endswith(ENDING)}


def from_table(path: Path, document: Document) -> dict[int, Answer]:
    """A row names signs by signer and start, so one time may stand for both hands."""
    signs = document.signs
    convention = conventions.of(document)
    starting = defaultdict(list)
    for place, sign in enumerate(signs):
        for start in {sign.start_ms, (sign.twin or sign).start_ms}:
            starting[f"{sign.signer}:{start}"].append(place)
    rows = csv.DictReader(files.read_lines(path), restval="")
    if missing := [name for name in _COLUMNS if name not in (rows.fieldnames or ())]:
        raise SignlociError(
            f"this table of points has no column called {missing[0]!r}.",
            f"Its first line must name these, with commas between: {', '.join(_COLUMNS)}.",
            path=path,
        )
    answers: dict[int, Answer] = {}
    for row in rows:
        there = sorted(starting[f"{row['signer']}:{row['start_ms']}"], key=answers.__contains__)
        # The gloss differs if its locus letter was hidden.
        places = [p for p in there if signs[p].gloss == row["gloss"]] or [
            p for p in there if signs[p].reading.kind is Kind.POINT
        ]
        times = row["named_by"].split() if row["status"] == "named" else ()
        names = frozenset(name_of(signs[place]) for time in times for place in starting[time])
        if row["status"] not in get_args(Status):
            cause = f"the status is {row['status']!r}."
            remedy = "Write named, unnamed, signer or none."
        elif not places or (row["status"] == "named" and not names):
            cause = f"{document.name} lacks this point, or the signs that name its referent."
            remedy = "Use the release of the transcript that the labels were made for."
        else:
            letter = convention.read(row["gloss"]).locus
            status: Status = row["status"]  # type: ignore[assignment]
            answer = Answer(status, row["entity"], names, row["function"], letter)
            answers.setdefault(places[0], answer)
            continue
        raise SignlociError(cause, remedy, path=path, place=f"line {rows.line_num}")
    return answers


def pair_tables(tables: Mapping[str, Path], documents: Sequence[Document]) -> Paired:
    """Each document with the table of its name. One table and one document need no names."""
    if len(tables) == len(documents) == 1:
        (table,), (document,) = tables.values(), documents
        return [(from_table(table, document), document)], []
    named = {each.name: each for each in documents}
    if len(named) < len(documents) or named.keys().isdisjoint(tables):
        raise SignlociError(
            "two transcripts have one name, or none has the name of a table of points.",
            f"A table such as story{ENDING} goes with the one transcript called story.",
            path=next(iter(tables.values())).parent,
        )
    pairs = [
        (from_table(tables[name], named[name]), named[name]) for name in named if name in tables
    ]
    return list(pairs), _left_out(tables.keys() - named.keys(), named.keys() - tables.keys())


def pair_labels(
    gold: Sequence[Document], answers: Sequence[Answers], predicted: Sequence[Document]
) -> Paired:
    """Each predicted document with the answers of the gold one, moved to its own places."""
    pairs: list[tuple[Answers, Document]] = []
    missing = []
    for (key, response), known in zip(coref_documents.pair(gold, predicted), answers, strict=True):
        if response is None:
            missing.append(key.name)
            continue
        # A gloss differs if its locus letter was hidden, so signs are aligned by their names.
        places = coref_documents.align(_by_names(key), _by_names(response))
        pairs.append(
            ({p: known[there] for p, there in enumerate(places) if there in known}, response)
        )
    scored = {response for _, response in pairs}
    return pairs, _left_out(missing, [each.name for each in predicted if each not in scored])


def _by_names(document: Document) -> Document:
    utterances = [
        replace(each, signs=[replace(sign, gloss=name_of(sign)) for sign in each.signs])
        for each in document.utterances
    ]
    return replace(document, utterances=utterances)


def _left_out(not_predicted: Collection[str], not_gold: Collection[str]) -> list[str]:
    sides = {"the prediction": sorted(not_predicted), "the gold": sorted(not_gold)}
    return [
        f"Not in {side}, so not scored: {', '.join(names[:3])}"
        + (f" and {len(names) - 3} more." if len(names) > 3 else ".")
        for side, names in sides.items()
        if names
    ]

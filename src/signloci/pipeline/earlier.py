"""Merging what people have done to an earlier output into the document that will replace it."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from signloci import conventions, formats
from signloci.conventions.linearize import linearize
from signloci.document import Author, Document, Layer, merge, record, view
from signloci.document.alignment import Alignment, align
from signloci.document.fields import DRAFT, LabelError
from signloci.document.layers import (
    FILE,
    PERSON,
    Columns,
    History,
    Record,
    chains_in,
    combined,
    with_values,
)
from signloci.formats import contents, links
from signloci.formats.options import ReadOptions
from signloci.pipeline import backups
from signloci.support.errors import SignlociError

EDITABLE = ("eaf", "conllu", "csv", "tsv", "jsonl")
"""The formats that say whose each label is, and what was last written."""

_CONFLICTS_TOLD = 20


class Exported(NamedTuple):
    """About a document that comes from a workbench, and not from an input file."""

    seen: merge.Seen
    is_over_its_file: bool  # whether the output is the file that the workbench read


class EarlierOutput(Struct):
    """The documents of a file that is about to be replaced."""

    path: Path
    documents: list[Document]

    @classmethod
    def read(cls, path: Path, options: ReadOptions) -> "EarlierOutput":
        """There are none if it cannot be read as a transcript; it is then kept as a backup."""
        documents = []
        try:
            if formats.format_of(path) in EDITABLE and path.is_file():
                documents = formats.read(path, options)
        except LabelError:
            raise
        except SignlociError:
            pass
        return cls(path, documents)

    def is_in(self, names: Collection[str]) -> bool:
        """Whether these names, as `merged` gave them, account for the whole file."""
        return bool(self.documents) and Counter(names) == Counter(
            old.name for old in self.documents
        )

    def merged(
        self, document: Document, *, alone: bool, exported: Exported | None = None
    ) -> tuple[Document, list[str]]:
        """The document with the corrections, and the earlier one's name if none of it is lost.

        A document that is `alone` in its file need not have the same name in both. Unless it is
        `exported`, it gets the earlier chains too, so that the resolver keeps their ids.
        """
        named = [old for old in self.documents if old.name == document.name]
        for old in named or (self.documents if alone and len(self.documents) == 1 else ()):
            old.point_patterns = document.point_patterns
            linearize(old, conventions.of(document))
            name = old.history.record.name if old.history else ""
            same_name = bool(named) or name == record.hint(document.name)
            if alignment := align(old, document, same_name=same_name):
                both = self, old, document, alignment
                versions = _Export(*both, exported) if exported else _Versions(*both)
                return versions.merged(), [old.name] * versions.is_whole
        return document, []


class _Versions:
    """One transcript in the output (`old`, whose labels are "ours") and in the input (`new`)."""

    def __init__(self, output: EarlierOutput, old: Document, new: Document, alignment: Alignment):
        self.output, self.old, self.new, self.alignment = output, old, new, alignment
        self.history = old.history or History(Record())
        was, self.record = self.history.record, record.record_of(new)
        # If the output had another input, what this one lacks was not erased from it.
        self.has_base = bool(was.transcript) and (self.record.annotated or not was.annotated)
        self.is_whole = True
        self.keeps_output = self._keeps_outputs_transcript()

    def _keeps_outputs_transcript(self) -> bool:
        """Its glosses, times, translations or further tiers may have been edited too."""
        name, written = formats.format_of(self.output.path), self.history.record.transcript
        now = backups.facts([self.old], name)
        if self.has_base and contents.fingerprint(now) == written:
            return False
        inputs = backups.facts([self.new], name)
        if contents.fingerprint(inputs) == contents.fingerprint(now):
            return False
        unchanged = (
            contents.fingerprint(inputs) == written
            if self.has_base
            else Counter(inputs) <= Counter(now)
        )
        self.is_whole = unchanged and (name != "eaf" or len(self.output.documents) == 1)
        return self.is_whole

    def merged(self) -> Document:
        result = self._with_outputs_transcript() if self.keeps_output else replace(self.new)
        inputs = self._from_input(view.checked_labels(self.new))
        models = [
            Layer(layer.author, self._from_input(layer.columns))
            for layer in self.new.layers
            if not layer.is_checked
        ]
        ours = list(map(self._with_retyped_names, self._corrections()))
        suggested = chains_in(layer for layer in self.old.layers if not layer.is_checked)
        earlier_chains = Layer(Author("model"), self._from_output({"chain": suggested}))
        if chains_in(models):
            ids = merge.chain_ids(
                earlier_chains.columns["chain"], chains_in([*models, Layer(FILE, inputs)])
            )
            ours = [merge.renamed(layer, ids) for layer in ours]
        else:
            models += self._in_place_of_chains(earlier_chains)
        checked, conflicts = self._checked_layers(ours, inputs)
        result.layers = with_values([*models, _conflict_layer(conflicts), *checked])
        result.history = self._history()
        result.shown = None
        view.show(result)
        if self.keeps_output:
            linearize(result, conventions.of(self.new))
        result.notes = [*self.new.notes, *_reports(conflicts, result, self.output.path)]
        result.notes += self._doubts(result)
        return result

    def _in_place_of_chains(self, earlier: Layer) -> list[Layer]:
        return [earlier]

    def _checked_layers(
        self, ours: list[Layer], inputs: Columns
    ) -> tuple[list[Layer], list[merge.Conflict]]:
        outdated, conflicts = self._merge(combined(ours), inputs, self._base(combined(ours)))
        kept = [layer.less(outdated).without(["conflict"]) for layer in ours]
        return [Layer(FILE, inputs), *kept], conflicts

    def _history(self) -> History:
        about = replace(self.record, transcript=self.history.record.transcript)
        if self.keeps_output and not self.has_base:
            name = formats.format_of(self.output.path)
            about.transcript = contents.fingerprint(backups.facts([self.new], name))
        return History(about, continues=True, has_inputs_transcript=not self.keeps_output)

    def _author(self, layer: Layer) -> Author | None:
        """None for a layer of the output that is made anew: a model's, or the input's labels."""
        is_own = layer.author.kind == "person" or (layer.is_checked and not self.has_base)
        return PERSON if is_own else None

    def _corrections(self) -> list[Layer]:
        layers = []
        for layer in self.old.layers:
            if author := self._author(layer):
                layers.append(Layer(author, self._from_output(layer.columns)))
                lost = {} if self.keeps_output else merge.moved(layer.columns, self.alignment)[1]
                self.is_whole &= not any(any(column.values()) for column in lost.values())
        return layers

    def _with_retyped_names(self, layer: Layer) -> Layer:
        """A label that only repeats a gloss or a signer's name follows it: it may be anonymised."""
        columns = dict(layer.columns)
        for field in columns.keys() & {"referent", "lexical"}:
            names = self._retyped[field]
            columns[field] = {id: names.get(value, value) for id, value in columns[field].items()}
        return Layer(layer.author, columns)

    @cached_property
    def _retyped(self) -> dict[str, dict[str, str]]:
        """By field, what the input has in place of each text that it no longer has anywhere."""
        old, new = self.old.signs, self.new.signs

        def changes(attribute: str) -> dict[str, str]:
            text = attrgetter(attribute)
            present = {"", *map(text, new)}
            places = () if self.keeps_output else self.alignment.places.items()
            return {text(old[a]): text(new[b]) for a, b in places if text(old[a]) not in present}

        return {
            "referent": changes("gloss") | changes("signer"),
            "lexical": changes("reading.lexical"),
        }

    def _doubts(self, result: Document) -> Iterator[str]:
        """About labels that are kept as they were typed, though that may not be meant."""
        name, signs = self.output.path.name, result.signs
        typed = {sign.referent for sign in signs if "referent" in sign.human}
        gone = {each.casefold() for each in self._retyped["lexical"]} if typed else set()
        for referent in sorted(each for each in typed if each.casefold() in gone):
            yield (
                f"The input no longer has {referent!r}, but you typed it as a referent in {name}. "
                "If you are anonymising, change it there too."
            )
        moved = self._from_output(self.history.written).get("chain", {})
        sizes = Counter(sign.chain for sign in self.old.signs) if moved else Counter()
        for sign in signs if moved else ():
            if sign.id in moved and sign.chain and sizes[sign.chain] == 1 and not sign.referent:
                yield (
                    f"{sign.describe()} is now alone in a new chain, {sign.chain!r}. To join a "
                    f"chain, type its id in {name}, such as c3."
                )

    def _base(self, ours: Columns) -> merge.Base:
        if not self.has_base:
            return merge.Base({}, {})
        written = Layer(PERSON, self._from_output(self.history.written))
        unedited = Layer(PERSON, merge.fingerprints(ours))
        return merge.Base(combined([unedited, written]), self._from_output(self.history.input))

    def _merge(
        self, ours: Columns, inputs: Columns, base: merge.Base
    ) -> tuple[Columns, list[merge.Conflict]]:
        outdated, conflicts = merge.merge(ours, inputs, base)
        # One that was reported before stands until a person edits either side, or clears the note.
        noted = {sign.id: sign.label("conflict") for sign in self.old.signs if sign.more}
        edited = self._from_output(self.history.written)
        for id, text in self._from_output({"conflict": noted})["conflict"].items():
            for field in (part.partition("=")[0].strip() for part in text.split(";")):
                own, other = ours.get(field, {}).get(id), inputs.get(field, {}).get(id, "")
                is_settled = id in outdated.get(field, ()) or id in edited.get(field, ())
                if own is not None and own != other and not is_settled:
                    conflicts.append(merge.Conflict(field, id, own, other))
        return outdated, list(dict.fromkeys(conflicts))

    def _from_output(self, labels: Columns) -> Columns:
        return labels if self.keeps_output else merge.moved(labels, self.alignment)[0]

    def _from_input(self, labels: Columns) -> Columns:
        return merge.moved(labels, self.alignment.reversed())[0] if self.keeps_output else labels

    def _with_outputs_transcript(self) -> Document:
        """All that the output's format does not hold comes from the input."""
        old, new = self.old, self.new
        signs = {sign.id: sign for sign in new.signs}
        for sign in old.signs:
            if same := signs.get(self.alignment.signs.get(sign.id, "")):
                sign.pose, sign.role_shift = same.pose, sign.role_shift or same.role_shift
        result = replace(old, name=new.name, path=new.path, pose=new.pose, unread=new.unread)
        result.signers = {**new.signers, **old.signers}
        result.media = [links.moved(each, self.output.path, Path(new.path)) for each in old.media]
        return result


class _Export(_Versions):
    """A workbench corrects the output as a person does in ELAN. The output keeps its own input."""

    def __init__(
        self,
        output: EarlierOutput,
        old: Document,
        new: Document,
        alignment: Alignment,
        exported: Exported,
    ):
        self.seen, self.is_over_its_file = exported
        super().__init__(output, old, new, alignment)

    def _keeps_outputs_transcript(self) -> bool:
        """A workbench changes no transcript, so the file that it read can only be newer."""
        self.has_base = bool(self.history.record.transcript)
        if not (self.is_over_its_file and self.old.history and len(self.output.documents) == 1):
            return super()._keeps_outputs_transcript()
        name = formats.format_of(self.output.path)
        ours, theirs = (backups.facts([each], name) for each in (self.old, self.new))
        return contents.fingerprint(ours) != contents.fingerprint(theirs)

    def _in_place_of_chains(self, earlier: Layer) -> list[Layer]:
        return []

    def _author(self, layer: Layer) -> Author | None:
        return layer.author if layer.is_checked else None

    def _checked_layers(
        self, ours: list[Layer], inputs: Columns
    ) -> tuple[list[Layer], list[merge.Conflict]]:
        in_output = combined(ours)
        base = self._seen_base(in_output, inputs)
        outdated, conflicts = self._merge(in_output, inputs, merge.Base(base, base))
        taken = Layer(PERSON)
        for field, column in inputs.items():
            for id, value in column.items():
                is_free = id not in in_output.get(field, ()) or id in outdated.get(field, ())
                if is_free and merge.has_changed(value, base, field, id):
                    taken.put(field, id, value)
        # The input's labels stay below the workbench's, so that the record has their hints.
        withdrawn = Layer(PERSON, outdated).less(taken.columns).columns
        kept = [layer.less(withdrawn if layer.author == FILE else outdated) for layer in ours]
        return [*(layer.without(["conflict"]) for layer in kept), taken], conflicts

    def _seen_base(self, in_output: Columns, inputs: Columns) -> Columns:
        edits = self._from_output(self.history.written)
        ids = self.alignment.signs | self.alignment.utterances if self.keeps_output else {}
        base = Layer(PERSON)
        for field, column in combined([Layer(PERSON, in_output), Layer(PERSON, inputs)]).items():
            for id in column:
                now, edit = (each.get(field, {}).get(id) for each in (in_output, edits))
                # Another file may lack a label without anybody having erased it.
                if now is not None or self.is_over_its_file:
                    its_id = ids.get(id, "") if self.keeps_output else id
                    base.put(field, id, self.seen.base(field, its_id, now, edit))
        return base.columns

    def _history(self) -> History:
        is_newer = self.has_base and not (self.keeps_output or self.is_over_its_file)
        hints = self._from_output(self.history.input)
        return History(self.history.record, {}, hints, True, has_inputs_transcript=is_newer)


def _conflict_layer(conflicts: list[merge.Conflict]) -> Layer:
    """`upos=ADJ` is what the input has. It is left out beside an erased label: it may be a name."""
    notes: dict[str, list[str]] = {}
    for field, id, ours, theirs in conflicts:
        if not field.startswith(DRAFT):
            notes.setdefault(id, []).append(f"{field}={theirs}" if ours else field)
    return Layer(Author("model"), {"conflict": {id: "; ".join(each) for id, each in notes.items()}})


def _reports(conflicts: list[merge.Conflict], document: Document, output: Path) -> Iterator[str]:
    signs = {sign.id: sign for sign in document.signs_and_twins} if conflicts else {}
    for field, id, ours, theirs in conflicts[:_CONFLICTS_TOLD]:
        where = "an utterance" if field.startswith(DRAFT) else signs[id].describe()
        yield (
            f"Conflict: {where} has the {field} {theirs!r} in the input and {ours!r} in "
            f"{output.name}. Each file keeps its own. Change the one that is wrong."
        )
    if more := conflicts[_CONFLICTS_TOLD:]:
        yield f"There are {len(more):,} more conflicts. See `conflict` in {output.name}."

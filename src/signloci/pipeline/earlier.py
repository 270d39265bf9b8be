"""Merging what people have done to an earlier output into the document that will replace it."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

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
        self, document: Document, *, alone: bool, resolving: bool
    ) -> tuple[Document, list[str]]:
        """The document with the corrections, and the earlier one's name if none of it is lost.

        A document that is `alone` in its file need not have the same name in both. If it is about
        to be resolved, it gets the earlier chains too, so that they keep their ids.
        """
        named = [old for old in self.documents if old.name == document.name]
        for old in named or (self.documents if alone and len(self.documents) == 1 else ()):
            old.point_patterns = document.point_patterns
            linearize(old, conventions.of(document))
            name = old.history.record.name if old.history else ""
            same_name = bool(named) or name == record.hint(document.name)
            if alignment := align(old, document, same_name=same_name):
                versions = _Versions(self, old, document, alignment)
                return versions.merged(resolving=resolving), [old.name] * versions.is_whole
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

    def merged(self, *, resolving: bool) -> Document:
        result = self._with_outputs_transcript() if self.keeps_output else replace(self.new)
        inputs = self._from_input(view.checked_labels(self.new))
        models = [
            Layer(layer.author, self._from_input(layer.columns))
            for layer in self.new.layers
            if not layer.is_checked
        ]
        ours = self._corrections()
        suggested = chains_in(layer for layer in self.old.layers if not layer.is_checked)
        earlier_chains = Layer(Author("model"), self._from_output({"chain": suggested}))
        if chains_in(models):
            ids = merge.chain_ids(
                earlier_chains.columns["chain"], chains_in([*models, Layer(FILE, inputs)])
            )
            ours = [merge.renamed(layer, ids) for layer in ours]
        elif resolving:
            models.append(earlier_chains)
        outdated, conflicts = self._merge(combined(ours), inputs)
        kept = [layer.less(outdated).without(["conflict"]) for layer in ours]
        result.layers = with_values(
            [*models, _conflict_layer(conflicts), Layer(FILE, inputs), *kept]
        )
        about = replace(self.record, transcript=self.history.record.transcript)
        result.history = History(about, continues=True, has_inputs_transcript=not self.keeps_output)
        if self.keeps_output and not self.has_base:
            name = formats.format_of(self.output.path)
            about.transcript = contents.fingerprint(backups.facts([self.new], name))
        result.shown = None
        view.show(result)
        if self.keeps_output:
            linearize(result, conventions.of(self.new))
        result.notes = [*self.new.notes, *_reports(conflicts, result, self.output.path)]
        return result

    def _corrections(self) -> list[Layer]:
        layers = []
        for layer in self.old.layers:
            if layer.author.kind == "person" or (layer.is_checked and not self.has_base):
                layers.append(Layer(PERSON, self._from_output(layer.columns)))
                lost = {} if self.keeps_output else merge.moved(layer.columns, self.alignment)[1]
                self.is_whole &= not any(any(column.values()) for column in lost.values())
        return layers

    def _merge(self, ours: Columns, inputs: Columns) -> tuple[Columns, list[merge.Conflict]]:
        base = merge.Base({}, {})
        if self.has_base:
            written = Layer(PERSON, self._from_output(self.history.written))
            unedited = Layer(PERSON, merge.fingerprints(ours))
            base = merge.Base(combined([unedited, written]), self._from_output(self.history.input))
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

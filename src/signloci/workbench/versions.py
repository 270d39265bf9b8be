"""Taking in a new version of a transcript: everybody's labels move to it, and none is lost.

`signloci.document.alignment` says which sign is which, and `file_changes` merges the labels of the
file. A label whose sign is gone waits in its layer, and comes back if a later version has the sign.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from signloci.document import Document, Layer, merge, view
from signloci.document.alignment import Alignment, align, pair_chains
from signloci.document.fields import ENTITY_NAME
from signloci.document.layers import MODEL, combined
from signloci.formats import jsonl
from signloci.workbench import words
from signloci.workbench.database import as_json
from signloci.workbench.exported import Exports, as_held, moved
from signloci.workbench.file_changes import FileChanges
from signloci.workbench.labels import CONFLICT, LOST, Clash, Heading, Label, Labels
from signloci.workbench.layers import is_label
from signloci.workbench.models import Models
from signloci.workbench.moves import Moves
from signloci.workbench.numbers import number_in
from signloci.workbench.outline import Outline, field_in_words
from signloci.workbench.store import Project, Transcript
from signloci.workbench.team import Annotator

UNRELATED = Alignment({}, {}, {})


class Update:
    """Making it runs the models. `store` then writes all of it, within a transaction."""

    def __init__(
        self,
        project: Project,
        transcript: Transcript,
        old: Document,
        new: Document,
        alignment: Alignment,
        models: Models,
    ) -> None:
        self.project, self.transcript, self.old, self.new = project, transcript, old, new
        self._models = models
        self.exports = Exports(project, transcript, Path(new.path))
        self.numbers = project.numbers(transcript.id)
        self.old_signs = {sign.id: sign for sign in old.signs}
        chains = {
            alignment.signs[sign.id]: sign.chain
            for sign in old.signs
            if sign.chain and sign.id in alignment.signs
        }
        self._start_from(chains)
        self.numbers.reserve(sign.chain for sign in new.signs)
        models.suggest(new, self.numbers)
        self.outline = Outline(transcript, new)
        self.new_chains = {sign.id: sign.chain for sign in new.signs if sign.chain}
        self.moves = Moves(alignment.signs, alignment.utterances, self._pair(chains))
        in_old_file = merge.moved(view.checked_labels(old), alignment)[0]
        self.in_old_file = merge.renamed(Layer(MODEL, in_old_file), self.moves.chains).columns
        edited = project.edited_in_file(transcript.id)
        edited = edited and merge.moved(edited, alignment)[0]
        self.changes = FileChanges(self.outline, self.in_old_file, edited)

    def _start_from(self, chains: dict[str, str]) -> None:
        """A resolver keeps the ids of an earlier run, so chains keep their numbers."""
        if "chain" not in combined(each for each in self.new.layers if not each.is_checked):
            numbered = {id: chain for id, chain in chains.items() if number_in(chain)}
            self.new.layers = [Layer(MODEL, {"chain": numbered}), *self.new.layers]
            view.show(self.new)

    def _pair(self, old: dict[str, str]) -> dict[str, str]:
        """By the signs that name them, and then by their points."""
        nouns = {id: chain for id, chain in old.items() if not self.outline.is_point(id)}
        paired = pair_chains(nouns, self.new_chains)
        taken = set(paired.values())
        rest = {id: chain for id, chain in old.items() if chain not in paired}
        free = {id: chain for id, chain in self.new_chains.items() if chain not in taken}
        return paired | pair_chains(rest, free)

    def store(self, original: str, *, as_read: bool = True) -> list[str]:
        """`original` is the checksum of the file until now. Returns what to tell the user."""
        project, transcript, rows = self.project, self.transcript, self.project.database.rows
        layers = [
            _Layer(self, project.team.member(key)) for key in project.layers_on(transcript.id)
        ]
        kept = b"".join(jsonl.dump([self.old])) if any(each.is_behind for each in layers) else None
        moves = as_json(self.moves)
        query = "INSERT INTO versions VALUES (?, ?, ?, ?, ?)"
        rows(query, transcript.id, transcript.version, original, moves, kept)
        rows("UPDATE transcripts SET version = version + 1 WHERE id = ?", transcript.id)
        project.put_document(transcript.id, self.new, self._models.names, as_read=as_read)
        if as_read:
            self.exports.forget()
        return [remark for layer in layers for remark in layer.store()]

    def earlier(self, version: int) -> tuple[Document, Moves]:
        """A version in which labels stayed behind, and the way from it to the new one."""
        query = "SELECT jsonl FROM versions WHERE transcript = ? AND version = ?"
        [(content,)] = self.project.database.rows(query, self.transcript.id, version)
        [document] = jsonl.loads(content)
        found = align(document, self.new) or UNRELATED
        return document, Moves(found.signs, found.utterances)


class _Layer:
    """One annotator's labels on their way to the new version."""

    def __init__(self, update: Update, person: Annotator) -> None:
        self._update, self._person, self._outline = update, person, update.outline
        self._stored = update.project.labels(update.transcript.id, person.id)
        self._before = self._stored.read()
        self._moves = msgspec.structs.replace(update.moves, chains=self._chain_ids())
        self._labels: Labels = defaultdict(dict)
        self.is_behind = False
        self._move()
        self._bring_back()
        self._merge()
        self._list_lost()

    def _chain_ids(self) -> dict[str, str]:
        """A chain that the layer made keeps its id, unless the new version has that for another."""
        update, labels = self._update, self._before
        in_file, signs = self._outline.in_file.get("chain", {}), update.moves.signs
        exported = {
            label.value
            for id, label in labels["chain"].items()
            if in_file.get(signs.get(id, "")) == label.value
        }
        ids = {old: new for old, new in update.moves.chains.items() if new not in exported}
        ids |= {chain: chain for chain in exported}
        chains = (*labels["chain"].values(), *labels[LOST + "chain"].values())
        own = {label.value for label in chains} | labels[ENTITY_NAME].keys()
        taken = set(update.new_chains.values())
        clashing = sorted((own & taken) - ids.keys() - self._named_signers(own - ids.keys()))
        fresh = update.numbers.new_chains([f"was {chain}" for chain in clashing], taken | own)
        return ids | dict(zip(clashing, fresh, strict=True))

    def _named_signers(self, chains: set[str]) -> set[str]:
        """Those that stand for the same signer in the layer and in the new version."""
        names = self._before[ENTITY_NAME]
        return {
            chain
            for signer, chain in self._outline.signer_chains.items()
            if chain in chains and chain in names and names[chain].value == signer
        }

    def _move(self) -> None:
        old, version = self._update.old, self._update.transcript.version
        for field, labels in self._before.items():
            for item, label in labels.items():
                label = label._replace(value=self._moves.value(field, label.value))
                if field == CONFLICT:
                    self._move_conflict(Clash.of(label))
                elif (new := self._moves.item(field, item)) is not None:
                    self._labels[field][new] = self._reworded(field, item, label, old, self._moves)
                elif label.origin != "carried":
                    self._labels[LOST + field][f"{version} {item}"] = label
                    self.is_behind = True

    def _move_conflict(self, clash: Clash) -> None:
        """One that nobody has settled stays open, unless the file now agrees."""
        item = self._moves.item(clash.field, clash.sign or clash.utterance)
        theirs = self._outline.in_file.get(clash.field, {}).get(item or "")
        if (
            item
            and not clash.lost
            and theirs == self._update.in_old_file.get(clash.field, {}).get(item)
        ):
            anew = msgspec.structs.replace(clash, **{"sign" if clash.sign else "utterance": item})
            self._labels[CONFLICT][anew.key] = anew.as_label()

    def _reworded(self, field: str, item: str, label: Label, old: Document, moves: Moves) -> Label:
        """A label that quotes the transcript follows its wording."""
        if field == "word_places" and (texts := self._text_of_words(item)):
            found = words.from_labels(texts, label.value, old.utterances)
            anew = [words.found_again(word, moves.utterances, self._outline) for word in found]
            return label._replace(value=words.as_labels(anew, self._outline.utterances)[field])
        if field == ENTITY_NAME and label.origin != "given":
            return label._replace(value=self._retyped(item, label.value))
        return label

    def _text_of_words(self, item: str) -> str:
        label = self._before["words"].get(item) or self._before[LOST + "words"].get(item)
        return label.value if label else ""

    def _retyped(self, chain: str, name: str) -> str:
        """An accepted name is a gloss or a signer's, and either may have been anonymised."""
        own = self._before["chain"]
        for id, new in self._moves.signs.items():
            if was := self._update.old_signs.get(id):
                now = self._outline.signs[self._outline.places[new]]
                if was.signer == name:
                    return now.signer
                if was.gloss == name and (own[id].value if id in own else was.chain) == chain:
                    return now.gloss
        return name

    def _bring_back(self) -> None:
        earlier: dict[str, tuple[Document, Moves]] = {}
        for field in [field for field in self._before if field.startswith(LOST)]:
            name = field.removeprefix(LOST)
            for item in self._before[field]:
                version, _, id = item.partition(" ")
                if version not in earlier:
                    earlier[version] = self._update.earlier(int(version))
                document, moves = earlier[version]
                if (new := moves.item(name, id)) and new not in self._labels[name]:
                    label = self._labels[field].pop(item)
                    label = label._replace(value=moves.value(name, label.value))
                    self._labels[name][new] = self._reworded(name, item, label, document, moves)

    def _merge(self) -> None:
        update, layer = self._update, self._person.id
        is_output = update.new.history is not None
        held = as_held(moved(update.exports.held(layer), self._moves) if is_output else ())
        exported = update.exports.last(layer, self._moves) if is_output else None
        for clash in update.changes.merge_into(self._labels, held, exported):
            self._labels[CONFLICT][clash.key] = clash.as_label()

    def _list_lost(self) -> None:
        """One entry for each sign that labels are waiting for."""
        waiting = defaultdict(list)
        for field, labels in list(self._labels.items()):
            for item, label in labels.items() if field.startswith(LOST) else ():
                name = field.removeprefix(LOST)
                if is_label(name) and name != "word_places":
                    value = "answered" if name == "chain" else label.value
                    waiting[item].append(f"{field_in_words(name)}: {value}")
        for item, texts in waiting.items():
            version, _, id = item.partition(" ")
            if version == str(self._update.transcript.version):
                sign = self._update.old_signs.get(id)
                title = f"{sign.describe() if sign else 'An utterance'} is no longer in the file"
                clash = Clash(field="", title=title, ours="; ".join(texts), lost=True)
                self._labels[CONFLICT][LOST + item] = clash.as_label()
            elif listed := self._before[CONFLICT].get(LOST + item):
                self._labels[CONFLICT][LOST + item] = listed

    def store(self) -> Iterator[str]:
        before, after = (
            {(field, item): label for field, each in labels.items() for item, label in each.items()}
            for labels in (self._before, self._labels)
        )
        wanted = {
            key: after.get(key) for key in before | after if before.get(key) != after.get(key)
        }
        self._stored.write(Heading("take in the changed file"), self._before, wanted)
        name = self._person.name
        yield f"The labels of {name} were carried over."
        for clash in map(Clash.of, self._labels[CONFLICT].values()):
            if clash.lost:
                yield f"{clash.title}. What {name} gave it is kept ({clash.ours})."
            else:
                yield (
                    f"{clash.title}: the file has {clash.theirs!r}, and {name} gave "
                    f"{clash.ours!r}. The page shows both."
                )

"""Moving the annotators' labels to a transcript's newest version, after its file has changed."""

import secrets
from collections import Counter
from collections.abc import Iterator

import msgspec

from signloci.document import Document
from signloci.document.alignment import align
from signloci.workbench import edits
from signloci.workbench.edits import Change, Edit, Label, Word
from signloci.workbench.store import Layer, Project


def carry_over(project: Project, transcript: int) -> list[str]:
    """Returns what to tell the user. A label that cannot be moved stays where it is."""
    remarks: list[str] = []
    for earlier in project.earlier_versions(transcript):
        layers = [each for each in project.layers() if edits.labels(project, earlier, each.id)]
        if layers:
            move = _Move(project, earlier, transcript)
            remarks += (remark for layer in layers for remark in move.layer(layer))
    return remarks


class _Move:
    def __init__(self, project: Project, source: int, goal: int) -> None:
        self._project, self._source, self._goal = project, source, goal
        self._old, self._new = project.document(source), project.document(goal)
        self._old_signs, self._new_signs = self._old.signs, self._new.signs
        self._places = found.places if (found := align(self._old, self._new)) else {}
        old, new = _utterance_of_each_sign(self._old), _utterance_of_each_sign(self._new)
        self._utterances = {old[before]: new[after] for before, after in self._places.items()}

    def _pair_chains(self, used: set[str]) -> dict[str, str]:
        """The model numbers its chains anew, so each is known by the signs that it has kept.

        A chain keeps its id if a person has typed that in the file, or if it is the layer's own.
        """
        ids = {chain.id for chain in self._old.chains}
        typed = {sign.chain for sign in self._new_signs if "chain" in sign.human}
        shared = Counter(
            (self._old_signs[before].chain, self._new_signs[after].chain)
            for before, after in self._places.items()
        )
        paired = {old: old for old in ids & typed if shared[old, old]}
        taken = {"", *typed, *(used - ids)}
        for (old, new), _ in shared.most_common():
            if old and old not in paired and new not in taken:
                paired[old] = new
                taken.add(new)
        return {old: f"h{self._source}{old}" for old in ids} | paired

    def layer(self, layer: Layer) -> Iterator[str]:
        """Labels are given before they are taken, so a crash between the two loses none."""
        there = edits.labels(self._project, self._goal, layer.id)
        here = edits.labels(self._project, self._source, layer.id)
        chains = self._pair_chains({label.value for label in here["chain"].values()})
        given, taken, left = [], [], 0
        for field, labels in here.items():
            for item, label in labels.items():
                change = self._change(field, item, label, chains)
                if change and there[field].get(change.item) in (None, change.after):
                    given.append(change)
                    taken.append(Change(field, item, label, None))
                else:
                    left += 1
        if given:
            for transcript, changes in (self._goal, given), (self._source, taken):
                edit = Edit(secrets.token_hex(16), "Move to the changed file", changes)
                edits.save(self._project, transcript, layer, edit)
            yield f"The labels of {layer.name} were carried over. Reload the page if it is open."
        if left:
            yield f"Labels of {layer.name} that no longer fit stay in {self._old.name}: {left}."
        yield from filter(None, (self._disagreement(change, layer) for change in given))

    def _change(self, field: str, item: str, label: Label, chains: dict[str, str]) -> Change | None:
        if field == "chain_name":
            return Change(field, chains.get(item, item), None, label)
        if (place := self._places.get(int(item))) is None:
            return None
        if field == "chain":
            label = label._replace(value=chains.get(label.value, label.value))
        elif field == "words" and label.value:
            words = [self._word(word) for word in edits.words_of(label.value)]
            if None in words:
                return None
            label = label._replace(value=msgspec.json.encode(words).decode())
        return Change(field, str(place), None, label)

    def _word(self, word: Word) -> Word | None:
        if (number := self._utterances.get(word.utterance)) is None:
            return None
        text = self._new.utterances[number].translations.get(word.language, "")
        offsets = [offset for offset in range(len(text)) if text.startswith(word.text, offset)]
        nearest = min(offsets, key=lambda offset: abs(offset - word.offset), default=None)
        return None if nearest is None else word._replace(utterance=number, offset=nearest)

    def _disagreement(self, change: Change, layer: Layer) -> str:
        """Where the layer hides a label that a person has typed in the file."""
        field = change.field
        if field not in edits.SIGN_FIELDS or change.after is None:
            return ""
        sign = self._new_signs[int(change.item)]
        typed, own = getattr(sign, field), change.after.value
        if field not in sign.human or typed == own:
            return ""
        time = "" if sign.start_ms is None else f" at {sign.start_ms / 1000:.1f} s"
        return (
            f"{sign.gloss}{time} has the {field} {typed!r} in the file. "
            f"{layer.name} gave {own!r} in the workbench, which stands."
        )


def _utterance_of_each_sign(document: Document) -> list[int]:
    return [number for number, each in enumerate(document.utterances) for _ in each.signs]

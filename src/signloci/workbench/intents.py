"""What a person can ask for. Each intent becomes one edit, and so one step to undo."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from signloci.document import LABELS
from signloci.document.fields import DRAFT, ENTITY_NAME, plain
from signloci.support import limits
from signloci.support.errors import SignlociError
from signloci.workbench import words
from signloci.workbench.labels import CONFLICT, LOST, STATUS, Clash, Label
from signloci.workbench.proposal import Proposal
from signloci.workbench.refusals import gone
from signloci.workbench.views import ACCEPTABLE, Target
from signloci.workbench.words import Word

Text = Annotated[str, Meta(max_length=limits.GLOSS_CHARACTERS)]
Seen = dict[tuple[str, str], object]
"""What the page showed when the person began, by field and item."""

_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufffe\uffff]")
_LANGUAGE = re.compile(r"[\w-]{1,35}")


def _text(typed: str) -> str:
    if _UNWRITABLE.search(typed):
        raise SignlociError(f"{typed[:40]!r} has a control character, which no file can hold.")
    return plain(typed)


def _parsed(field: str, typed: str) -> str:
    return LABELS[field].parse(_text(typed))


class Intent(Struct, tag_field="do", tag=str.lower, kw_only=True):
    def propose(self, edit: Proposal, seen: Seen) -> str:
        """Put the labels into `edit`, and return the edit's title."""
        raise NotImplementedError


class Answer(Intent):
    point: str
    target: Target | None = None
    signs: list[str] = []
    removed: list[str] = []
    function: Text | None = None
    certainty: Text | None = None
    words: list[Word] | None = None

    def propose(self, edit: Proposal, seen: Seen) -> str:
        point, target = edit.outline.sign(self.point), self.target
        refers = not (target and target.nothing)
        signs = [each for each in self.signs if each != point.id and refers]
        if target or not signs:
            entity = edit.entity_of(target or Target(unnamed=True), point.id)
        else:
            entity = edit.entity_shared_with(point.id, signs)
        reached = {edit.chain(each) for each in signs if edit.is_checked(each)} - {""}
        for each in set(self.removed) - {point.id, *signs}:
            self._take_out(edit, each)
        for other in sorted(reached):
            edit.merge(other, entity)
        only_points = not target and all(map(edit.outline.is_point, signs))
        edit.place(point.id, entity, signs if only_points else ())
        edit.join(signs, entity)
        self._add_details(edit, refers)
        edit.tidy(answered=point.id)
        return f"answer {point.gloss}"

    def _take_out(self, edit: Proposal, sign: str) -> None:
        """A point goes back into the queue. Any other sign is in no chain."""
        if edit.outline.is_point(sign) and sign not in edit.outline.answered:
            edit.release(sign)
        else:
            edit.join([sign], "")

    def _add_details(self, edit: Proposal, refers: bool) -> None:
        if self.function is not None and (self.function or edit.value("function", self.point)):
            edit.set_label("function", self.point, _parsed("function", self.function))
        if self.certainty is not None:
            edit.set_optional("certainty", self.point, _parsed("certainty", self.certainty))
        chosen = self.words if refers else []
        if any(word.utterance not in edit.outline.utterances for word in chosen or ()):
            raise gone("The utterance")
        if chosen is not None:
            for field, value in words.as_labels(chosen, edit.outline.utterances).items():
                edit.set_optional(field, self.point, _text(value))


class Skip(Intent):
    point: str

    def propose(self, edit: Proposal, seen: Seen) -> str:
        if edit.outline.is_point(self.point) and not edit.is_done(self.point):
            edit.give(STATUS, self.point, "skipped")
        return f"skip {edit.outline.sign(self.point).gloss}"


class Reopen(Intent):
    """Take back an answer, so that the point is asked about again."""

    point: str

    def propose(self, edit: Proposal, seen: Seen) -> str:
        title = f"take back {edit.outline.sign(self.point).gloss}"
        edit.release(self.point)
        for field in ("function", "certainty", "words", "word_places"):
            edit.take_back(field, self.point)
        edit.tidy(answered=self.point)
        return title


class Suggestion(Struct):
    point: str
    target: Target
    function: Text | None = None


class AcceptPoints(Intent, tag="accept_points"):
    points: list[Suggestion]

    def propose(self, edit: Proposal, seen: Seen) -> str:
        for each in self.points:
            edit.place(edit.outline.sign(each.point).id, edit.entity_of(each.target, each.point))
            if each.function:
                edit.set_label("function", each.point, _parsed("function", each.function))
        edit.tidy()
        return f"accept {len(self.points)} point{'s' * (len(self.points) != 1)}"


class Accept(Intent):
    """The model's labels as the page showed them, even if the model has thought again since."""

    signs: Annotated[list[str], Meta(min_length=1)]
    seen: list[str] = []

    def propose(self, edit: Proposal, seen: Seen) -> str:
        glosses = [edit.outline.sign(sign).gloss for sign in self.signs]
        for sign in self.signs:
            for field in ACCEPTABLE:
                value = seen.get((field, sign), edit.value(field, sign))
                if not isinstance(value, str) or not value or edit.by(field, sign) != "model":
                    continue
                if field != "chain":
                    edit.give(field, sign, _parsed(field, value), "accepted")
                    continue
                entity = edit.entity_of(Target(entity=value), sign)
                named = edit.naming_sign(entity, set(self.seen))
                edit.place(sign, entity)
                edit.join([named] if named and not edit.outline.is_point(named) else [], entity)
        return f"accept {glosses[0] if len(glosses) == 1 else 'an utterance'}"


class Link(Intent):
    sign: str
    to: str

    def propose(self, edit: Proposal, seen: Seen) -> str:
        sign, other = edit.outline.sign(self.sign), edit.outline.sign(self.to)
        if sign is other:
            raise SignlociError("Choose another sign to link it to.")
        is_point = edit.outline.is_point(sign.id)
        if not is_point and edit.chain(sign.id) and not edit.chain(other.id):
            entity = edit.entity_shared_with(other.id, [sign.id])
        else:
            entity = edit.entity_shared_with(sign.id, [other.id])
        edit.place(sign.id, entity, [other.id] if edit.outline.is_point(other.id) else ())
        edit.join([other.id], entity)
        edit.tidy(answered=sign.id if is_point else "")
        return f"link {sign.gloss}"


class Move(Intent):
    sign: str
    target: Target

    def propose(self, edit: Proposal, seen: Seen) -> str:
        sign = edit.outline.sign(self.sign)
        edit.place(sign.id, edit.entity_of(self.target, sign.id))
        edit.tidy(answered=sign.id if edit.outline.is_point(sign.id) else "")
        return f"{'unlink' if self.target.nothing else 'move'} {sign.gloss}"


class Unlink(Intent):
    sign: str

    def propose(self, edit: Proposal, seen: Seen) -> str:
        return Move(sign=self.sign, target=Target(nothing=True)).propose(edit, seen)


class Merge(Intent):
    """The person vouches that one sign of each entity refers to the same."""

    entity: str
    into: Target

    def propose(self, edit: Proposal, seen: Seen) -> str:
        entity = edit.existing(self.entity)
        title = f"merge {edit.outline.title(edit.name(entity)[0])}"
        if not (self.into.entity or self.into.sign) and self.into.signer is None:
            raise SignlociError("Choose the entity or the signer to merge it with.")
        into = edit.entity_of(self.into, edit.mentions(entity)[0])
        for side in (entity, into):
            if not edit.checked(side) and (sign := edit.naming_sign(side)):
                edit.join([sign], side)
        edit.carry([each for each in edit.mentions(into) if not edit.is_checked(each)], into)
        edit.merge(entity, into)
        return title


class Split(Intent):
    entity: str
    signs: Annotated[list[str], Meta(min_length=1)]

    def propose(self, edit: Proposal, seen: Seen) -> str:
        entity = edit.existing(self.entity)
        title = f"split {edit.outline.title(edit.name(entity)[0])}"
        edit.join(self.signs, edit.new_entity(edit.outline.sign(self.signs[0]).id))
        edit.carry([each for each in edit.mentions(entity) if not edit.is_checked(each)], entity)
        edit.tidy()
        return title


class Rename(Intent):
    entity: str
    name: Text

    def propose(self, edit: Proposal, seen: Seen) -> str:
        entity, name = edit.existing(self.entity), _text(self.name)
        old, by = edit.name(entity)
        if name or by == "file":
            edit.wanted[ENTITY_NAME, entity] = Label(name)
        else:
            edit.take_back(ENTITY_NAME, entity)
        return f"name {edit.outline.title(old)}"


class Set(Intent):
    sign: str
    field: Literal["upos", "name", "lexical", "function", "certainty"]
    value: Text

    def propose(self, edit: Proposal, seen: Seen) -> str:
        sign = edit.outline.sign(self.sign)
        step = edit.set_optional if self.field == "certainty" else edit.set_label
        step(self.field, sign.id, _parsed(self.field, self.value))
        return f"change {sign.gloss}"


class Draft(Intent):
    utterance: str
    language: str
    text: Annotated[str, Meta(max_length=limits.LINE_CHARACTERS)]

    def propose(self, edit: Proposal, seen: Seen) -> str:
        if self.utterance not in edit.outline.utterances:
            raise gone("The utterance")
        if not _LANGUAGE.fullmatch(self.language):
            raise SignlociError(f"{self.language[:40]!r} is not the code of a language.")
        shown = edit.view.drafts.get(self.utterance, {}).get(self.language, {}).get("text")
        text = _text(self.text)
        edit.give(
            DRAFT + self.language, self.utterance, text, "accepted" if text == shown else "given"
        )
        return "correct a translation"


class Resolve(Intent):
    """Settle a conflict between this layer and a file that has changed."""

    conflict: str
    keep: Literal["ours", "theirs"]

    def propose(self, edit: Proposal, seen: Seen) -> str:
        label = edit.own(CONFLICT, self.conflict)
        if label is None:
            raise gone("The conflict")
        clash = Clash.of(label)
        edit.take_back(CONFLICT, self.conflict)
        if self.keep == "theirs":
            self._give_way(edit, clash)
        return f"settle {clash.title}"

    def _give_way(self, edit: Proposal, clash: Clash) -> None:
        sign, is_placed = clash.sign, clash.sign in edit.outline.in_file.get("chain", ())
        if clash.lost:
            for field in list(edit.labels):
                if field.startswith(LOST):
                    edit.take_back(field, self.conflict.removeprefix(LOST))
        elif clash.field == "referent" and (is_placed or not edit.outline.is_point(sign)):
            edit.take_back(ENTITY_NAME, edit.chain(sign))
        elif clash.field in ("chain", "referent"):
            edit.release(sign)
            edit.tidy(answered=sign)
        else:
            edit.take_back(clash.field, sign or clash.utterance)
            if clash.field == "words":
                edit.take_back("word_places", sign)


# These three need more than one layer's view, and `edits` deals with them.


class Undo(Intent):
    edit: str


class Settle(Intent):
    question: str
    basis: str
    opinion: int


class TakeAgreed(Intent, tag="take_agreed"):
    pass


AnyIntent = (
    Answer | Skip | Reopen | AcceptPoints | Accept | Link | Move | Unlink | Merge | Split | Rename
    | Set | Draft | Resolve | Undo | Settle | TakeAgreed
)  # fmt: skip

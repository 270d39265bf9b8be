"""From Documents to the lines of a CoNLL-U file."""

from collections.abc import Iterable, Iterator
from copy import copy

from signloci.document import Document, Kind, Sign, Utterance, record
from signloci.document.transcript import SLOTS
from signloci.formats import stored
from signloci.formats.conllu import comments, entities, trees, words
from signloci.formats.conllu.reader import FIELDS, ORIGIN, id_prefix, own_id, prefix_of
from signloci.support import limits


def dump(documents: Iterable[Document]) -> Iterator[bytes]:
    writer = _Writer()
    for document in documents:
        yield writer.text_of(document).encode()


class _Writer:
    """Remembers what a reader needs in order to tell this file's documents and sentences apart."""

    def __init__(self) -> None:
        self.number = 0
        self.has_newdoc = False
        self.last_name = ""
        self.prefixes: set[str] = set()

    def text_of(self, document: Document) -> str:
        self.number += 1
        as_read = _is_as_read(document)
        recorder = record.Recorder(document)
        opening = self._treebank_opening(document) if as_read else self._opening(document, recorder)
        word_lines = _Words(document, self.number, recorder, as_read=as_read)
        utterances = document.utterances or [Utterance()]
        blocks = []
        for utterance, sent_id in zip(utterances, self._ids(document, utterances), strict=True):
            extra = utterance.extra or {}
            kept = extra[comments.KEPT].split("\n") if extra.get(comments.KEPT) else []
            if opening and not as_read:
                replaced = (*comments.NEWDOC, comments.ENTITY_FIELDS)
                kept = [line for line in kept if comments.split(line)[0] not in replaced]
            above = _comments(document, utterance, sent_id, kept, recorder, as_read=as_read)
            stated = as_read and utterance.signer and "signer" in comments.parse(above)
            lines = word_lines.of(utterance, utterance.signer if stated else "")
            blocks.append("\n".join([*opening, *above, *lines, "\n"]))
            opening = []
        self.last_name = document.name
        return "".join(blocks)

    def _opening(self, document: Document, recorder: record.Recorder) -> list[str]:
        self.has_newdoc = True
        header = stored.header_of(document, recorder)
        if ORIGIN in header.extra:
            header.extra = header.extra | {ORIGIN: "annotated"}
        return [
            f"# newdoc id = {id_prefix(document.name)}",
            f"# {comments.ENTITY_FIELDS} = {document.extra.get(FIELDS, entities.FIELDS)}",
            f"# {comments.HEADER} = {stored.encode(header).decode()}",
        ]

    def _treebank_opening(self, document: Document) -> list[str]:
        """Nothing, unless the document would otherwise run on from the one before."""
        first = document.utterances[0]
        found = comments.parse((first.extra or {}).get(comments.KEPT, "").split("\n"))
        stated = any(key in found for key in comments.NEWDOC)
        by_prefix = not self.has_newdoc and prefix_of(first.id) not in ("", self.last_name)
        needed = not (stated or by_prefix or self.number == 1)
        self.has_newdoc |= stated or needed
        return [f"# newdoc id = {id_prefix(document.name)}"] if needed else []

    def _ids(self, document: Document, utterances: list[Utterance]) -> list[str]:
        """A treebank's own ids, or else ids that are unique in the file and free of spaces."""
        ids = [utterance.id for utterance in utterances]
        if ORIGIN in document.extra:
            return [id if comments.fits(id) else "" for id in ids]
        prefix = id_prefix(document.name)
        while prefix in self.prefixes:
            prefix += f".{self.number}"
        self.prefixes.add(prefix)
        if len(set(ids)) < len(ids) or any(id != id_prefix(id) for id in ids):
            return [f"{prefix}-{number}" for number in range(1, len(ids) + 1)]
        return [f"{prefix}#{id}" for id in ids]


def _is_as_read(document: Document) -> bool:
    """Whether this is a treebank to which no model and no chain has added anything."""
    fields = document.extra.get(FIELDS, entities.FIELDS)
    return (
        document.extra.get(ORIGIN) == "treebank"
        and bool(document.utterances)
        and not any(utterance.drafts or utterance.reworded for utterance in document.utterances)
        and all(map(_has_only_given_labels, document.signs))
        and all(_has_only_its_own_chains(each.signs, fields) for each in document.utterances)
    )


def _has_only_given_labels(sign: Sign) -> bool:
    """A lexical gloss is worked out at each reading. An emptied label needs a record."""
    filled = {name for name in (*SLOTS, *(sign.more or ())) if sign.label(name)}
    return filled - {"lexical"} <= sign.human <= filled


def _has_only_its_own_chains(signs: list[Sign], fields: str) -> bool:
    had = entities.parse([words.kept_brackets(sign) for sign in signs], fields)
    return had.mentions.keys() == set(entities.mentions_of(signs))


def _comments(
    document: Document,
    utterance: Utterance,
    sent_id: str,
    kept: list[str],
    recorder: record.Recorder,
    *,
    as_read: bool,
) -> list[str]:
    text = comments.text_of(utterance.signs)
    found, rest = comments.wanted(utterance, text or "_", recorder.draft_marks(utterance))
    shape = (utterance.extra or {}).get(comments.SHAPE)
    if ORIGIN not in document.extra and found["text"] != (text or "_"):
        rest.extra["text"] = found["text"]
    if ORIGIN not in document.extra or shape != comments.shape_of(len(utterance.signs), text):
        found["text"] = text or "_"
    if ORIGIN not in document.extra:  # a list of signs may be one endless utterance
        found["text"] = found["text"][: limits.LINE_CHARACTERS // 2]
    if as_read and shape:
        had = comments.parse(kept)
        implied = {"text": text, "signer": utterance.signs and utterance.signs[0].signer}
        found = {k: value for k, value in found.items() if k in had or implied.get(k) != value}
    if utterance.id != (sent_id if ORIGIN in document.extra else own_id(sent_id, document.name)):
        rest.id = utterance.id
    rest.absent = not document.utterances
    if sent_id:
        found = {"sent_id": sent_id} | found
    if (left := stored.encode(rest).decode()) != "{}":
        found[comments.REST] = left
    return comments.lines_of(found, kept)


class _Words:
    """The word lines of one document."""

    def __init__(
        self, document: Document, number: int, recorder: record.Recorder, *, as_read: bool
    ) -> None:
        self.recorder = recorder
        self.number = number
        self.as_read = as_read
        self.fields = document.extra.get(FIELDS, entities.FIELDS)
        kept = [words.kept_brackets(sign) for sign in document.signs if sign.extra]
        self.theirs = {mention.chain for mention in entities.parse(kept, self.fields).mentions}

    def of(self, utterance: Utterance, stated_signer: str) -> list[str]:
        """A treebank's `# signer` comment need not be repeated on each word."""
        signs = utterance.signs
        kept = [words.kept_brackets(sign) for sign in signs]
        brackets = entities.render(signs, kept, self.fields, self._eid)
        rows = enumerate(zip(signs, brackets, trees.extras(utterance), strict=True), 1)
        return [
            words.line_of(number, sign, self._items(sign, its_own, stated_signer), extra)
            for number, (sign, its_own, extra) in rows
        ] or [f"1\t{words.PLACEHOLDER}"]

    def _eid(self, chain: str) -> str:
        return chain if chain in self.theirs else entities.eid_of(chain, self.number)

    def _items(self, sign: Sign, brackets: str, stated_signer: str) -> dict[str, str]:
        if self.as_read and sign.lexical and "lexical" not in sign.human:
            sign = copy(sign)
            sign.lexical = ""  # every reading works it out again
        items = words.items_of(sign)
        rest = words.rest_of(sign, self.recorder)
        if brackets:
            items["Entity"] = f"Entity={brackets}"
        if self.as_read:
            had = (sign.extra or {}).get(words.MISC, "")
            if sign.signer == stated_signer and "Signer=" not in had:
                items.pop("Signer", None)
            items.pop("Mentions", None)
            if "SignId=" not in had:
                items.pop("SignId", None)
        else:
            items |= words.record_items(sign, self.recorder)
            if sign.kind is not Kind.LEXICAL:
                items["Kind"] = f"Kind={sign.kind}"
            if sign.chain != (brackets and entities.single_chain(brackets)):
                rest.chain = sign.chain
        if item := words.rest_item(rest):
            items[words.REST] = item
        return items

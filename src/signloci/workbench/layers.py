"""A layer as Documents: a person's labels laid over the transcript's and the models' own."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from signloci.coref.referents import is_participant
from signloci.document import LABELS, Chain, Document, Kind, Sign
from signloci.document.fields import NUMBERED_CHAIN as MODEL_ID
from signloci.workbench import edits
from signloci.workbench.edits import Labels
from signloci.workbench.store import Layer, Project


def read_layers(path: str | PathLike[str], *, final: bool = False) -> dict[str, list[Document]]:
    """Each annotator's name, and every transcript with only that annotator's labels."""
    with Project(Path(path)) as project:
        transcripts = [transcript.id for transcript in project.transcripts()]
        return {
            layer.name: [own_document(project, key, layer) for key in transcripts]
            for layer in project.layers()
            if final or not layer.final
        }


def own_document(project: Project, transcript: int, layer: Layer) -> Document:
    """Without the labels that came in the file, on which every two layers would agree."""
    document = project.document(transcript)
    for sign in document.signs:
        sign.human = frozenset()
    remove_drafts(document)
    return lay_over(document, edits.labels(project, transcript, layer.id))


def layer_documents(
    project: Project, layer: Layer, transcripts: Iterable[int], *, drafts: bool
) -> Iterator[Document]:
    """Ready to write. With `drafts`, the models' labels stand wherever no person gave one."""
    for transcript in transcripts:
        document = project.document(transcript)
        document.source = project.elan_source(transcript)
        if not drafts:
            remove_drafts(document)
        yield lay_over(document, edits.labels(project, transcript, layer.id))


def remove_drafts(document: Document) -> None:
    """Take out all that a model said. Lexical glosses stay: they follow from the convention."""
    for utterance in document.utterances:
        utterance.drafts = {}
        for sign in utterance.signs:
            for field in LABELS:
                if field not in sign.human and field != "lexical":
                    setattr(sign, field, "")
            sign.link = sign.tag_confidence = None
            if "chain" not in sign.human:
                sign.confidence = None


def lay_over(document: Document, labels: Labels) -> Document:
    signs = document.signs
    before = {chain.id: _Naming(chain) for chain in document.chains}
    for field in edits.SIGN_FIELDS:
        for item, label in labels[field].items():
            _set(signs[int(item)], field, label.value)
    _add_answers(signs, labels)

    placed = {signs[int(item)] for item in labels["chain"]}
    for chain in document.chains:
        given = labels["chain_name"].get(chain.id)
        name = (given and given.value) or _name(chain, before.get(chain.id))
        for sign in chain.signs:
            if given or sign in placed or "referent" not in sign.human:
                sign.referent = name
            if sign in placed or (given and "chain" in sign.human):
                sign.human |= {"referent"}
    for sign in signs:
        antecedent = sign.link.antecedent if sign.link else None
        if antecedent is not None and signs[antecedent].chain != sign.chain:
            sign.link = None
    _adopt(signs, {sign.chain for sign in placed})
    return document


def _adopt(signs: list[Sign], worked_on: set[str]) -> None:
    """Turn c3 into p3 once a person has put a sign in it.

    To a resolver, a person's label with a model's id vouches for every sign of that chain.
    """
    taken = {sign.chain for sign in signs}
    renamed = {}
    for chain in filter(MODEL_ID.fullmatch, sorted(worked_on)):
        renamed[chain] = f"p{chain[1:]}"
        while renamed[chain] in taken:
            renamed[chain] += "b"
    for sign in signs if renamed else ():
        sign.chain = renamed.get(sign.chain, sign.chain)
        if sign.link:
            source, goal = (renamed.get(chain, chain) for chain in sign.link.arguments)
            sign.link.arguments = source, goal


def _set(sign: Sign, field: str, value: str) -> None:
    """Give a person's label, and drop what a model said that rested on its own."""
    changed = getattr(sign, field) != value
    setattr(sign, field, value)
    sign.human |= {field}
    if field == "upos":
        sign.tag_confidence = None
        if changed and "xpos" not in sign.human:
            sign.xpos = ""
    elif field == "chain":
        sign.confidence = None
        if changed:
            sign.link, sign.referent = None, ""


def _add_answers(signs: list[Sign], labels: Labels) -> None:
    """How sure the annotator was of each point, and the words that they highlighted for it."""
    for item, label in labels["certainty"].items():
        if label.value:
            sign = signs[int(item)]
            sign.confidence = edits.CERTAINTY[label.value]
            sign.extra = {**(sign.extra or {}), "certainty": label.value}
    for item, label in labels["words"].items():
        if words := edits.words_of(label.value):
            sign = signs[int(item)]
            sign.extra = {
                **(sign.extra or {}),
                "words": " ".join(word.text for word in words),
                "word_places": " ".join(f"{w.utterance}:{w.language}:{w.offset}" for w in words),
            }


class _Naming:
    """What a chain was called before anybody edited it, and whether after one of its signs."""

    def __init__(self, chain: Chain) -> None:
        self.name = chain.referent
        self.is_gloss = any(sign.gloss == self.name for sign in chain.signs)


def is_self(sign: Sign) -> bool:
    """I or MY."""
    return sign.reading.person == 1 and is_participant(sign)


def _name(chain: Chain, before: _Naming | None) -> str:
    """A chain keeps its name until the sign that gave it leaves. The page has the same rule."""
    if before and before.name:
        stayed = any(sign.gloss == before.name for sign in chain.signs)
        if stayed or not before.is_gloss:
            return before.name
    glosses = (sign.gloss for sign in chain.signs if sign.kind is not Kind.POINT)
    signers = (sign.signer for sign in chain.signs if is_self(sign))
    return next(glosses, "") or next(signers, "")

"""Disagreements as the page asks about them, and settling them in the final layer."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

from signloci.document.fields import DRAFT, ENTITY_NAME
from signloci.metrics import agreement
from signloci.workbench import intents
from signloci.workbench.compare import OF_ANSWER, Comparison, Opinion, Shared, Topic
from signloci.workbench.labels import STATUS, Label, Origin
from signloci.workbench.layers import Stack
from signloci.workbench.outline import Outline, copy_of, field_in_words, name_of
from signloci.workbench.proposal import Proposal
from signloci.workbench.refusals import Conflict
from signloci.workbench.store import Project

UNSETTLED = ("open", "reopened")


def comparison_of(project: Project, outline: Outline) -> Comparison:
    transcript, people = outline.about.id, project.team.present()
    final = next((each.id for each in people if each.final), 0)
    worked = set(project.layers_on(transcript))
    stored = {e.id: project.labels(transcript, e.id) for e in people if e.id in worked - {final}}
    with project.database.snapshot():
        layers = {key: each.read() for key, each in stored.items()}
        withdrawn = {key: each.taken_back() for key, each in stored.items()}
        in_final = project.labels(transcript, final).read() if final else defaultdict(dict)
    return Comparison(outline, layers, withdrawn, final, in_final)


def is_question(topic: Topic) -> bool:
    return topic.state == "reopened" or len(topic.opinions) > 1


def unsettled(found: Comparison) -> int:
    return sum(topic.state in UNSETTLED for topic in found.topics)


def payload(project: Project, outline: Outline) -> dict[str, Any]:
    found = comparison_of(project, outline)
    done = {
        each.layer: each.done for each in project.progress() if each.transcript == outline.about.id
    }
    people = [each for each in project.team.present() if each.id in found.layers]
    own = {
        each.id: Stack(copy_of(outline.document), each.name).alone(found.layers[each.id])
        for each in (people if len(people) > 1 else ())
    }
    questions = list(filter(is_question, found.topics))
    return {
        "final": found.final_id or None,
        "people": [{"id": each.id, "name": each.name, "done": done[each.id]} for each in people],
        "pairs": [
            {"layers": pair, "scores": agreement.compare([own[pair[0]]], [own[pair[1]]])}
            for pair in combinations(own, 2)
        ],
        "questions": [_question(found, topic) for topic in questions],
        "open": unsettled(found),
        "counts": Counter(topic.field for topic in questions if len(topic.opinions) > 1),
        "agreed": len(_undisputed(found)),
    }


def _id(topic: Topic) -> str:
    return f"{topic.field} {topic.item}"


def _basis(topic: Topic) -> str:
    """It changes whenever the opinions do."""
    return f"{topic.edit} {[opinion.layers for opinion in topic.opinions]}"


def _question(found: Comparison, topic: Topic) -> dict[str, Any]:
    outline, is_draft = found.outline, topic.field.startswith(DRAFT)
    sign = topic.item
    if is_draft:
        sign = next((s.id for s in outline.document.utterances[outline.utterances[sign]].signs), "")
    opinions = [
        {
            "layers": each.layers,
            "title": _title(found, topic, each),
            "signs": _anchors(found, topic, each),
        }
        for each in topic.opinions
    ]
    if topic.chosen is not None:
        in_final = opinions[topic.chosen]["title"]
    elif topic.final is None:
        in_final = ""
    else:
        in_final = "Another answer" if topic.field == "chain" else topic.final.value
    return {
        "id": _id(topic),
        "basis": _basis(topic),
        "field": topic.field.replace(DRAFT, "draft:"),
        "label": field_in_words(topic.field),
        "sign": sign,
        "utterance": topic.item if is_draft else None,
        "title": outline.sign(sign).describe() if sign else "",
        "state": topic.state,
        "chosen": topic.chosen,
        "final": in_final,
        "opinions": opinions,
    }


def _anchors(found: Comparison, topic: Topic, opinion: Opinion) -> list[str]:
    """The nearest sign that shows what is meant, of those that all who hold the opinion linked."""
    entity, outline = opinion.value, found.outline
    if not isinstance(entity, Shared) or entity.signer is not None:
        return []
    linked = [
        sign
        for sign in sorted(entity.members - {topic.item})
        if all(found.holds(layer, sign, entity) for layer in opinion.layers)
    ]
    nouns = [sign for sign in linked if not outline.is_point(sign)]
    nearest = outline.nearest(nouns or linked, topic.item)
    return [nearest] if nearest else []


def _title(found: Comparison, topic: Topic, opinion: Opinion) -> str:
    entity, outline = opinion.value, found.outline
    if entity is None:
        return "Taken back"
    if not isinstance(entity, Shared):
        if topic.field != "chain":
            return entity or "Empty"
        return "No referent" if outline.is_point(topic.item) else "In no chain"
    if entity.signer is not None:
        return outline.title(name_of(entity.signer))
    names = [label.value for layer, label in found.names(entity).items() if layer in opinion.layers]
    nouns = [sign for sign in sorted(entity.members) if not outline.is_point(sign)]
    noun = outline.nearest(nouns, topic.item)
    return outline.title(next(iter(names), "") or (outline.sign(noun).gloss if noun else ""))


def _undisputed(found: Comparison) -> list[Topic]:
    """What "take all" takes. A noun or a name waits while all its entity's points are disputed."""
    chains = [topic for topic in found.topics if topic.field == "chain"]
    points = [topic for topic in chains if found.outline.is_point(topic.item)]
    at_stake = {opinion.value for topic in points for opinion in topic.opinions}
    sure = {topic.opinions[0].value for topic in points if len(topic.opinions) == 1}
    waiting = {e for e in at_stake - sure if isinstance(e, Shared) and found.final_id not in e.ids}
    return [
        topic
        for topic in found.topics
        if len(topic.opinions) == 1
        and topic.state in ("agreed", "reopened")
        and waiting.isdisjoint((topic.opinions[0].value, topic.entity))
    ]


def propose(project: Project, edit: Proposal, intent: intents.Settle | intents.TakeAgreed) -> str:
    found = comparison_of(project, edit.outline)
    final = _Final(found, edit)
    if isinstance(intent, intents.TakeAgreed):
        for topic in _undisputed(found):
            final.take(topic, topic.opinions[0])
        edit.tidy()
        return "take what nobody disputes"
    topics = {_id(topic): topic for topic in found.topics}
    asked = topics.get(intent.question)
    if not asked or _basis(asked) != intent.basis or not 0 <= intent.opinion < len(asked.opinions):
        raise Conflict("An annotator has just changed this. Look at it again.", reason="gone")
    final.settle(asked, asked.opinions[intent.opinion], topics)
    return f"settle {field_in_words(asked.field).lower()}"


class _Final:
    """Puts opinions into the final layer. It writes nothing that their holders did not say."""

    def __init__(self, found: Comparison, edit: Proposal) -> None:
        self._found, self._edit = found, edit
        self._ids = {e: e.ids[found.final_id] for e in found.entities if found.final_id in e.ids}
        self._taken = set(self._ids.values())

    def _id(self, entity: Shared) -> str:
        """An annotator's own id, if it is free, so that the number stays the same."""
        if entity not in self._ids:
            free = (id for id in entity.ids.values() if id not in self._taken)
            in_file = self._edit.outline.in_file.get("chain", {})
            chosen = next(free, None) or next(
                (id for id in entity.ids.values() if id in in_file.values()), None
            )
            self._ids[entity] = chosen or self._edit.new_entity(
                min(entity.members), also_taken=self._taken
            )
            self._taken.add(self._ids[entity])
        return self._ids[entity]

    def _origin(self, field: str, item: str, opinion: Opinion) -> Origin:
        labels = (self._found.layers[layer][field].get(item) for layer in opinion.layers)
        return "accepted" if all(each and each.origin == "accepted" for each in labels) else "given"

    def take(self, topic: Topic, opinion: Opinion) -> None:
        edit, field, item, value = self._edit, topic.field, topic.item, opinion.value
        first = self._found.layers[opinion.layers[0]] if opinion.layers else defaultdict(dict)
        if topic.entity and isinstance(value, str):
            names = self._found.names(topic.entity)
            origin = max(names[layer].origin for layer in opinion.layers)
            edit.wanted[field, self._id(topic.entity)] = Label(value, origin)
        elif value is None and field == "chain":
            edit.release(item)
        elif value is None:
            edit.take_back(field, item)
        else:
            text = self._id(value) if isinstance(value, Shared) else value
            if field == "chain":
                edit.join([item], text)
            edit.wanted[field, item] = Label(text, self._origin(field, item, opinion))
        if field == "words":
            places = first["word_places"].get(item) if value is not None else None
            edit.wanted["word_places", item] = places and places._replace(edit=0)
        layers = (self._found.layers[layer] for layer in opinion.layers)
        if field == "chain" and value is not None and any(item in each[STATUS] for each in layers):
            edit.give(STATUS, item, "done")

    def settle(self, topic: Topic, opinion: Opinion, topics: dict[str, Topic]) -> None:
        """With an answer come the sign that was shown for it, its name, confidence and words."""
        found, edit, entity = self._found, self._edit, opinion.value
        self.take(topic, opinion)
        if topic.field != "chain":
            return
        if isinstance(entity, Shared):
            for sign in _anchors(found, topic, opinion):
                has_rivals = len(topics[f"chain {sign}"].opinions) > 1
                is_disputed = has_rivals and found.outline.is_point(sign)
                if not is_disputed and not edit.own("chain", sign):
                    edit.join([sign], self._id(entity))
            names = {each._replace(edit=0) for each in found.names(entity).values()}
            has_one_name = len({each.value for each in names}) == 1
            if has_one_name and not edit.own(ENTITY_NAME, self._id(entity)):
                edit.wanted[ENTITY_NAME, self._id(entity)] = max(names)
        for field in (*OF_ANSWER, "word_places") if found.outline.is_point(topic.item) else ():
            said = (found.layers[layer][field].get(topic.item) for layer in opinion.layers)
            values = {label.value for label in said if label}
            edit.wanted[field, topic.item] = Label(values.pop()) if len(values) == 1 else None
        edit.tidy(answered=topic.item if found.outline.is_point(topic.item) else "")

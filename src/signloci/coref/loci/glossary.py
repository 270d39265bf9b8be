"""Every piece of evidence by name: its source, and what it says in plain words."""

from typing import NamedTuple


class Entry(NamedTuple):
    source: str
    says: str
    prior: float = 0.0  # the weight that training starts from, and keeps where data is silent


def _of(source: str, **entries: str | tuple[str, float]) -> dict[str, Entry]:
    return {
        name: Entry(source, entry) if isinstance(entry, str) else Entry(source, *entry)
        for name, entry in entries.items()
    }


REFERENT = {
    **_of(
        "baseline",
        in_mind="it is already in the discourse",
        unnamed="no sign names it",
        never_named="it has only been pointed at",
    ),
    **_of(
        "word order",
        just_before="it is signed just before the point",
        noun_just_before="a noun and a point after it often form a phrase",
        noun_just_after="it is signed just after the point",
        adjective_after="it is an adjective after the point",
        signs_before="it is some signs before the point",
        signs_after="it is some signs after the point",
        nouns_between="other nouns come between",
        verbs_between="verbs come between",
        has_other_point="it has a point on its other side",
        at_once="the other hand signs it at the same time",
        ends_utterance="the point ends its utterance",
    ),
    **_of(
        "tags",
        name="it is a name",
        verb="it is a verb",
        adjective="it is an adjective",
        form_only="its gloss names a form and not a meaning",
    ),
    **_of(
        "noun classes",
        person="it is a person or an animal",
        group="it is a group",
        place="it is a place",
        named_place="it is a country or a city",
        abstract="it is a time or an abstraction",
        person_in_mind="people tend to stay the topic",
    ),
    **_of(
        "salience",
        signs_since="it was last mentioned some signs ago",
        utterances_since="it was last mentioned some utterances ago",
        other_signer="another signer mentioned it last",
        last_point="the previous point was at it",
        named_often="it has been named lately",
        named_again_soon="it is named again soon",
        first_mention="it opened its utterance",
        pointed_at_often="it has been pointed at lately",
        pointed_at_elsewhere="its sign has a point beside it elsewhere",
    ),
    **_of(
        "translation",
        not_translated="its word is not in the translation",
        translated_as_place="the translation makes it a place",
        translated_as_pronoun="the translation has a pronoun",
        named_in_translation="the translation names it here",
        he_or_she="the translation has he or she",
        no_pronoun_in_translation="the translation has no pronoun",
    ),
    **_of("mouthing", one_mouthing="its mouthing spreads over the point"),
    **_of(
        "pose",
        locus=("the finger points at its locus", 0.5),
        mirrored_locus=("the finger points at the other signer's locus for it", 0.25),
    ),
    # DGS glosses have none of these marks, so the shipped weights are these priors.
    **_of(
        "marks in glosses",
        same_letter=("the glosses give both the same locus", 6.0),
        other_letter=("the glosses give it another locus", -4.0),
        other_number=("one point is singular and the other plural", -1.0),
        locative_at_place=("a locative suits a place", 1.5),
        pronoun_at_person=("a pronoun suits a person", 1.0),
    ),
}
"""The evidence for what a point refers to."""

FUNCTION = {
    **_of("baseline", always="any point", at_nothing="no sign names its referent"),
    **_of(
        "word order",
        noun_before="its referent is signed just before it",
        noun_after="its referent is signed just after it",
        starts_utterance="it opens its utterance",
    ),
    **_of("noun classes", at_place="its referent is a place", at_person="its referent is people"),
    **_of(
        "translation",
        he_she_or_they="the translation has he, she or they",
        there="the translation has there or here",
        in_or_from="the translation has in, at or from before its referent",
    ),
}
"""The evidence for a point's function."""

"""Every piece of evidence by name: its source, and what it says in plain words."""

from typing import NamedTuple


class Entry(NamedTuple):
    source: str
    says: str
    prior: float = 0.0  # the weight that training starts from, and keeps where data is silent
    learned: bool = True


def _of(source: str, **entries: str | tuple[str, float]) -> dict[str, Entry]:
    return {
        name: Entry(source, entry) if isinstance(entry, str) else Entry(source, *entry)
        for name, entry in entries.items()
    }


REFERENT = {
    # The entities in mind share one chance of being meant, however many they are. The transcripts
    # cannot teach this, since a dozen are in mind almost throughout.
    "rivals": Entry("baseline", "other entities are in mind too", -1.0, learned=False),
    **_of(
        "baseline",
        in_mind=("it is already in the discourse", 1.0),
        unnamed="no sign names it",
        never_named="it has only been pointed at",
    ),
    **_of(
        "word order",
        noun_just_before="it is the noun just before the point",
        noun_just_after="it is the noun just after the point",
        just_before="it is just before the point, though no noun",
        predicate="it is a verb or an adjective after the point",
        signs_before="it is some signs before the point",
        signs_after="it is some signs after the point",
        nouns_between="other nouns come between",
        verbs_between="verbs come between",
        has_other_point="it has a point on its other side",
        at_once=("the other hand signs it at the same time", 0.5),
        ends_utterance="the point ends its utterance",
    ),
    **_of(
        "kind of sign",
        proper_noun="it is a proper noun",
        name_or_spelling="it is a name sign or is fingerspelled",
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
    ),
    **_of(
        "salience",
        utterances_since="it was last named some utterances ago",
        other_signer="another signer mentioned it last",
        last_point="the previous point was likely at it",
        named_often="it has been named lately",
        named_again_soon="it is named again soon",
        first_mention="it came first in its utterance",
    ),
    **_of(
        "translation",
        not_translated="its word is not in the translation",
        translated_as_place="the translation makes it a place",
        translated_as_pronoun="the translation has a pronoun",
        both_open_with_pronoun="the translation opens with a pronoun, as the signing does",
        named_in_translation="the translation names it here",
        he_or_she="the translation has he or she",
    ),
    **_of("mouthing", mouthed="it is mouthed", one_mouthing="its mouthing spreads over the point"),
    **_of(
        "pose",
        at_locus=("the finger points at its locus", 3.0),
        at_mirrored_locus=("the finger points where the other signer put it", 2.5),
        off_locus=("the finger points away from its locus", -0.5),
    ),
    # DGS glosses rarely or never have these marks, so the shipped weights stay near these priors.
    **_of(
        "marks in glosses",
        same_letter=("the glosses give both the same locus", 4.0),
        other_letter=("the glosses give it another locus", -4.0),
        other_number=("one point is singular and the other plural", -1.0),
        locative_at_place=("a locative suits a place", 1.5),
        pronoun_at_people=("a pronoun suits people", 1.0),
    ),
}
"""The evidence for what a point refers to."""

FUNCTION = {
    **_of("baseline", always="any point", at_nothing="no sign names its referent"),
    **_of(
        "word order",
        named_beside="its referent is signed beside it",
        noun_precedes="any noun is just before it",
        noun_follows="any noun is just after it",
        starts_utterance="it opens its utterance",
    ),
    **_of("noun classes", at_place="its referent is a place", at_people="its referent is people"),
    **_of(
        "translation",
        he_she_or_they="the translation has he, she or they",
        there="the translation has there or here",
        in_or_from="the translation has in, at or from before its referent",
    ),
}
"""The evidence for a point's function."""

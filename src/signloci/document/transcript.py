"""A transcript as plain typed data, on which the view of its labels is shown."""

from collections.abc import Mapping
from enum import StrEnum
from html import escape
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from signloci.document.layers import History, Layer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from signloci.document.entities import Entity

XY = tuple[float, float]

SLOTS = ("lexical", "upos", "xpos", "name", "chain", "referent", "function")
"""The labels that are attributes of a Sign. `Sign.label` gives these and all others."""

NOBODY: frozenset[str] = frozenset()

TAG_MARK = "￨"
"""Joins a token to its tag, as in OpenNMT: `casa￨NOUN`."""


class Kind(StrEnum):
    LEXICAL = "lexical"
    POINT = "point"
    FINGERSPELLING = "fingerspelling"
    NAME = "name"
    DEPICTING = "depicting"
    GESTURE = "gesture"
    BUOY = "buoy"
    NUMBER = "number"
    UNCLEAR = "unclear"


class Hand(StrEnum):
    """Some corpora record right and left, others dominant and non-dominant, others neither."""

    RIGHT = "right"
    LEFT = "left"
    DOMINANT = "dominant"
    NON_DOMINANT = "non-dominant"
    BOTH = "both"
    UNKNOWN = ""


OTHER_HAND = {
    Hand.RIGHT: Hand.LEFT,
    Hand.LEFT: Hand.RIGHT,
    Hand.DOMINANT: Hand.NON_DOMINANT,
    Hand.NON_DOMINANT: Hand.DOMINANT,
}


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False, cache_hash=True):
    """What a convention reads in a gloss. Signs with the same gloss share one Reading."""

    kind: Kind = Kind.LEXICAL
    lexical: str = ""  # McGill et al. §3; empty for the signs that it removes
    base: str = ""  # the gloss less its variant marks: KNIE for KNIE1A*
    words: tuple[str, ...] = ()  # its spoken-language words, in lower case: ("grow", "up")
    marks: tuple[str, ...] = ()  # such as "verb" (TO-), "compound", "modified", "two-handed"
    person: int | None = None  # of a point: 1, 2 or 3
    number: str = ""  # of a point: "singular", "plural" or not marked
    # Of a point, where the gloss says: pronoun, possessive, reflexive, determiner, locative, other.
    function: str = ""
    locus: str = ""  # i in IX-3p:i
    argument_loci: tuple[str, str] = ("", "")  # i and j in i:GIVE:j
    problem: str = ""  # how the gloss breaks its convention, if it does


UNREAD = Reading()


class HandPose(Struct, frozen=True, omit_defaults=True, gc=False):
    """The index finger of the hand that makes a sign, over the frames in which it was seen."""

    tip: XY  # in the pixels of Yin et al.'s frames, to which their 50 and 100 px apply
    knuckle: XY
    # In shoulder widths from between the shoulders: x to the signer's own right, y upwards.
    body_tip: XY | None = None
    body_knuckle: XY | None = None


class Candidate(Struct, frozen=True, gc=False):
    """A referent that the resolver weighed and did not choose."""

    sign: int  # the place in Document.signs of a sign that names it
    confidence: float
    reason: str = ""


class Link(Struct, omit_defaults=True, gc=False):
    """Why the resolver put a sign in its chain."""

    antecedent: int | None = None  # a place in Document.signs
    relations: tuple[tuple[str, float], ...] = ()  # each piece of evidence, and its weight
    reason: str = ""
    runners_up: tuple[Candidate, ...] = ()
    arguments: tuple[str, str] = ("", "")  # of a directional verb: the chains it goes from and to
    disputed: bool = False  # a language model chose it, and the tracker differs

    def moved(self, places: Mapping[int, int]) -> "Link":
        """For a list of signs in which each has a new place, or is gone."""
        if self.antecedent is None and not self.runners_up:
            return self
        others = (each for each in self.runners_up if each.sign in places)
        return replace(
            self,
            antecedent=None if self.antecedent is None else places.get(self.antecedent),
            runners_up=tuple(replace(each, sign=places[each.sign]) for each in others),
        )


class Sign(Struct, eq=False, omit_defaults=True, gc=False):
    """One gloss as typed, what its convention reads in it, and its labels."""

    gloss: str  # as typed
    signer: str = ""
    start_ms: int | None = None
    end_ms: int | None = None
    hand: Hand = Hand.UNKNOWN
    id: str = ""  # no two in a document share one; the file's own, if it has any
    second_gloss: str = ""  # in the corpus's other gloss language
    mouthing: str = ""
    role_shift: str = ""  # whom the signer quotes or acts during it, as the file's tier says
    reading: Reading = UNREAD
    pose: HandPose | None = None
    twin: "Sign | None" = None  # the other hand's copy of a sign that was typed on both

    # From here to `link` is the view of the document's layers.
    lexical: str = ""
    upos: str = ""
    xpos: str = ""  # the corpus's own tag
    name: str = ""  # B, I, E or S within a name
    chain: str = ""
    referent: str = ""
    function: str = ""  # pronoun, possessive, reflexive, determiner, locative or other
    more: dict[str, str] | None = None  # the labels that few signs have
    human: frozenset[str] = NOBODY  # the labels that a person gave, confirmed or emptied
    tag_confidence: float | None = None
    confidence: float | None = None  # in the referent
    link: Link | None = None

    extra: dict[str, str] | None = None  # what the file said that signloci has no field for
    marks: str = ""  # on the way to or from a file: the record of what signloci wrote

    @property
    def kind(self) -> Kind:
        return self.reading.kind

    def label(self, name: str) -> str:
        """The value of any label in `fields.LABELS`; empty if there is none."""
        if name in SLOTS:
            value: str = getattr(self, name)
            return value
        return self.more.get(name, "") if self.more else ""

    def set_label(self, name: str, value: str) -> None:
        if name in SLOTS:
            setattr(self, name, value)
        else:
            more = (self.more or {}) | {name: value}
            self.more = {key: text for key, text in more.items() if text} or None

    def describe(self) -> str:
        """For a message: `IX at 1.7 s`."""
        where = self.id if self.start_ms is None else f"{self.start_ms / 1000:.1f} s"
        return f"{self.gloss[:40]} at {where}"

    def __repr__(self) -> str:
        names = ("signer", "start_ms", "upos", "chain", "referent", "function")
        shown = ((name, getattr(self, name)) for name in names)
        details = "".join(f" {name}={value!r}" for name, value in shown if value not in ("", None))
        return f"<Sign {self.gloss!r}{details}>"


class Utterance(Struct, eq=False, omit_defaults=True):
    """One signer's signs in linear order: by time, and the dominant hand first."""

    signs: list[Sign] = []
    signer: str = ""
    start_ms: int | None = None
    end_ms: int | None = None
    id: str = ""
    translations: dict[str, str] = {}  # by people, by language code ("und" if unknown)
    drafts: dict[str, str] = {}  # by a model, likewise
    extra: dict[str, str] | None = None
    key: str = ""  # unlike `id`, never empty or shared
    reworded: dict[str, str] = {}  # drafts as a person left them, which are in `translations` too
    marks: dict[str, str] = {}  # as in Sign, for each draft

    def __repr__(self) -> str:
        glosses = " ".join(sign.gloss for sign in self.signs)
        return f"<Utterance {glosses!r} signer={self.signer!r} translations={self.translations}>"


class Signer(Struct, omit_defaults=True):
    participant: str = ""  # the corpus's code for the person
    dominant: Hand = Hand.UNKNOWN


class Media(Struct, frozen=True, omit_defaults=True):
    """A recording that the transcript names. Its paths are not to be trusted."""

    url: str
    relative_url: str = ""
    origin_ms: int = 0  # the time in the recording at which the transcript's clock reads zero
    signer: str = ""

    @property
    def file_name(self) -> str:
        return PureWindowsPath(unquote(self.url or self.relative_url)).name  # takes either slash

    @property
    def is_sound(self) -> bool:
        return self.file_name.lower().endswith((".wav", ".mp3", ".m4a", ".aif", ".aiff", ".flac"))


class OtherTier(Struct):
    """A tier that holds none of signloci's own things, such as eye gaze, read on request."""

    name: str
    signer: str  # empty if it is about everyone
    spans: list[tuple[int, int, str]]  # start and end in milliseconds, and the text
    hand: Hand = Hand.UNKNOWN  # if it is about one hand


class Chain(Struct, eq=False):
    """The signs that refer to one thing."""

    id: str
    signs: list[Sign]

    @property
    def referent(self) -> str:
        return next((sign.referent for sign in self.signs if sign.referent), "")

    def __repr__(self) -> str:
        return f"<Chain {self.id!r} referent={self.referent!r}: {len(self.signs)} signs>"


JOINTS = (
    "nose",
    *(f"{side} {part}" for side in ("right", "left") for part in ("shoulder", "elbow", "wrist")),
    *(f"{side} hand {number}" for side in ("right", "left") for number in range(21)),
)
"""The signer's own sides. Hands are numbered as in OpenPose: 5 is the index knuckle, 8 its tip."""


class PoseTrack(Struct, eq=False):
    """One signer's movements as one camera saw them."""

    points: "NDArray[np.float32]"  # (frames, JOINTS, 2) in pixels, NaN where not seen
    fps: float
    width: int
    height: int
    origin_ms: int = 0  # as in Media


class Shown(Struct):
    """What `view.show` last put on a document, by which `edits` notices a program's changes."""

    signs: list[Sign]  # and then their twins
    ids: list[str]
    values: dict[str, list[Any]]  # by attribute; one that is blank on every sign is left out
    texts: dict[Utterance, tuple[dict[str, str], dict[str, str]]]  # drafts, and reworded ones


class Document(Struct, eq=False, kw_only=True):
    """One transcript: its utterances in order of time, and who signs them."""

    name: str
    utterances: list[Utterance] = []
    convention: str = ""  # its name
    language: str = ""  # code of the spoken language whose words the glosses borrow
    point_patterns: tuple[str, ...] = ()  # further glosses that are points, from --point
    signers: dict[str, Signer] = {}
    media: list[Media] = []
    tiers: dict[str, str] = {}  # each tier or column of the file, and what it was read as
    tier_reasons: dict[str, str] = {}  # why each was or was not read
    unread: list[str] = []  # tiers, columns and sheets with something in them that was not read
    other_tiers: list[OtherTier] = []
    pose: dict[str, PoseTrack] = {}  # by signer
    notes: list[str] = []  # what the user should be told about this run
    extra: dict[str, str] = {}
    path: str = ""  # of the file that it was read from
    source: object = None  # what its format's writer needs in order to lose nothing
    layers: list[Layer] = []
    shown: Shown | None = None
    history: History | None = None
    as_read: object = None  # by which the library notices changes to the transcript itself

    @property
    def signs(self) -> list[Sign]:
        """Every sign, utterance by utterance. The list is built anew at each call."""
        signs: list[Sign] = []
        for utterance in self.utterances:
            signs += utterance.signs
        return signs

    @property
    def signs_and_twins(self) -> list[Sign]:
        signs = self.signs
        return signs + [sign.twin for sign in signs if sign.twin is not None]

    @property
    def entities(self) -> "list[Entity]":
        """What is referred to, with every mention of each, in order of first mention."""
        from signloci.document.entities import entities_of

        return entities_of(self)

    @property
    def points(self) -> list[Sign]:
        return [sign for sign in self.signs if sign.reading.kind is Kind.POINT]

    @property
    def chains(self) -> list[Chain]:
        """In order of first mention."""
        members: dict[str, list[Sign]] = {}
        for sign in self.signs:
            if sign.chain:
                members.setdefault(sign.chain, []).append(sign)
        return [Chain(chain, signs) for chain, signs in members.items()]

    def __repr__(self) -> str:
        return (
            f"<Document {self.name!r} ({self.convention}): {len(self.signers)} signers, "
            f"{len(self.utterances)} utterances, {len(self.signs)} signs, "
            f"{len(self.points)} points, {len(self.chains)} chains>"
        )

    def _repr_html_(self) -> str:
        """How a notebook shows it: the first utterances, with each sign's tag and referent."""
        rows = "".join(map(_html_row, self.utterances[:_UTTERANCES_SHOWN]))
        more = len(self.utterances) - _UTTERANCES_SHOWN
        rest = f"<p>and {more:,} more utterances</p>" if more > 0 else ""
        return f"<p>{escape(repr(self)[1:-1])}</p><table>{rows}</table>{rest}"


_UTTERANCES_SHOWN = 20


def _html_row(utterance: Utterance) -> str:
    signs = "".join(
        f'<span style="display:inline-block;vertical-align:top;margin-right:1em">'
        f"<b>{escape(sign.gloss)}</b><br><small>{escape(sign.upos)}<br>"
        f"{escape(f'{sign.chain} {sign.referent}')}</small></span>"
        for sign in utterance.signs
    )
    text = escape(next(iter((utterance.translations or utterance.drafts).values()), ""))
    cell = '<td class="tex2jax_ignore mathjax_ignore" style="text-align:left">'
    return f"<tr><th>{escape(utterance.signer)}</th>{cell}{signs}<br><i>{text}</i></td></tr>"

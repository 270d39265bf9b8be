"""A transcript as plain typed data. This module knows no file format, convention or model."""

from enum import StrEnum
from html import escape
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote

from msgspec import Struct

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

XY = tuple[float, float]

LABELS = ("lexical", "upos", "xpos", "name", "chain", "referent", "function")
"""The fields of a Sign that either a person or a model may fill."""

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
"""The parts of speech of Universal Dependencies."""

Function = Literal["", "pronoun", "possessive", "reflexive", "determiner", "locative", "other"]
"""What a point does."""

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


class Reading(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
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


class Sign(Struct, eq=False, omit_defaults=True, gc=False):
    """One gloss as typed, what its convention reads in it, and its labels."""

    gloss: str  # as typed
    signer: str = ""
    start_ms: int | None = None
    end_ms: int | None = None
    hand: Hand = Hand.UNKNOWN
    id: str = ""  # in the file that it came from
    second_gloss: str = ""  # in the corpus's other gloss language
    mouthing: str = ""
    role_shift: str = ""  # whom the signer quotes or acts during it, as the file's tier says
    reading: Reading = UNREAD
    pose: HandPose | None = None
    twin: "Sign | None" = None  # the other hand's copy of a sign that was typed on both

    lexical: str = ""
    upos: str = ""
    xpos: str = ""  # the corpus's own tag
    name: str = ""  # B, I, E or S within a name
    chain: str = ""
    referent: str = ""
    function: str = ""  # pronoun, possessive, reflexive, determiner, locative or other
    # The LABELS that a person gave, or emptied. No model changes them unless asked.
    human: frozenset[str] = frozenset()

    tag_confidence: float | None = None
    confidence: float | None = None  # in the referent
    link: Link | None = None
    extra: dict[str, str] | None = None  # what the file said that signloci has no field for

    @property
    def kind(self) -> Kind:
        return self.reading.kind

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
    baseline: object = None  # how the library last saw it, by which it notices a caller's edits

    @property
    def signs(self) -> list[Sign]:
        """Every sign, utterance by utterance. The list is built anew at each call."""
        return [sign for utterance in self.utterances for sign in utterance.signs]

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

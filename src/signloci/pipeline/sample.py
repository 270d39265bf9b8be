"""The demo's conversation. It is invented: no signer produced it, and its pose is drawn.

It follows the conventions of the Public DGS Corpus's English glosses, and is not a sample of DGS.
"""

import numpy as np
from numpy.typing import NDArray

from signloci.document import JOINTS, XY, Document, Hand, PoseTrack, Sign, Signer, Utterance

# `>left` after a gloss is where the finger points, from the signer's own view.
_SCRIPT = (
    ("A", "I1 SISTER1 $INDEX1>right YESTERDAY1 TO-VISIT1", "I visited my sister yesterday."),
    ("A", "$INDEX1>right NEW1 DOG1 $INDEX1>left TO-BUY1", "She has bought a new dog."),
    ("B", "YOU1 DOG1 $INDEX1>right TO-LIKE1", "Do you like the dog?"),
    ("A", "YES1 $INDEX1>left SMALL1 FUNNY1 $GEST-OFF^", "Yes, it is small and funny."),
    ("A", "BUT1 $INDEX1>left TO-EAT1 SHOE1", "But it eats shoes."),
    ("A", "SISTER1 $INDEX1>right ANGRY1", "My sister was angry."),
    ("B", "MY1 TEACHER1 $ALPHA1:O-L-E $INDEX1>ahead DOG1 TO-TRAIN1", "My teacher Ole trains dogs."),
    ("B", "$INDEX1>ahead TO-HELP1 CAN1", "He can help."),
    ("B", "HAMBURG1 $INDEX1>up TO-LIVE1", "He lives in Hamburg."),
    ("A", "GOOD1 I1 SISTER1 $INDEX1>right TO-TELL1", "Good, I will tell my sister."),
    ("B", "I1 YOU1 ADDRESS1 TO-SEND1", "I will send you the address."),
)
_SIGN_MS, _GAP_MS, _PAUSE_MS = 440, 160, 500
_FPS, _WIDTH, _HEIGHT = 25, 640, 360

# In shoulder widths from between the shoulders: x to the signer's right, y upwards.
# A place is that of the wrist, and the direction in which the fingers leave it.
_PLACES: dict[str, tuple[XY, XY]] = {
    "right": ((0.95, -0.35), (0.97, 0.24)),
    "left": ((-0.25, -0.40), (-0.97, 0.24)),
    "ahead": ((0.55, -0.45), (0.45, -0.55)),
    "up": ((0.75, 0.25), (0.55, 0.83)),
    "I1": ((0.45, -0.45), (-0.9, 0.3)),
    "MY1": ((0.40, -0.50), (-0.9, 0.4)),
    "YOU1": ((0.15, -0.35), (-0.1, 0.4)),
    "rest": ((0.35, -1.20), (-0.8, -0.4)),
}
_SHOULDER_PIXELS, _ORIGIN = 120, (320, 140)


def conversation() -> Document:
    utterances, aims, clock = [], {}, _PAUSE_MS
    for signer, glosses, translation in _SCRIPT:
        signs = []
        for token in glosses.split():
            gloss, _, place = token.partition(">")
            signs.append(Sign(gloss, signer, clock, clock + _SIGN_MS, Hand.RIGHT))
            aims[signs[-1]] = place or gloss
            clock += _SIGN_MS + _GAP_MS
        times = (signs[0].start_ms, signs[-1].end_ms)
        utterances.append(Utterance(signs, signer, *times, translations={"en": translation}))
        clock += _PAUSE_MS
    return Document(
        name="invented-sample",
        utterances=utterances,
        convention="dgs",
        signers={name: Signer() for name in "AB"},
        pose={
            name: _track({sign: aim for sign, aim in aims.items() if sign.signer == name}, clock)
            for name in "AB"
        },
    )


def _track(aims: dict[Sign, str], duration_ms: int) -> PoseTrack:
    """Hold one posture for each sign, and glide between them."""
    rest = _posture(*_PLACES["rest"], pointing=False)
    keys = {0: rest}
    for number, (sign, aim) in enumerate(aims.items()):
        start, end = sign.start_ms or 0, sign.end_ms or 0
        if start - max(keys) > _PAUSE_MS:
            keys |= {max(keys) + 2 * _GAP_MS: rest, start - 2 * _GAP_MS: rest}
        if aim in _PLACES:
            keys[start] = keys[end] = _posture(*_PLACES[aim], pointing=aim != "MY1")
        else:
            for time, turn in ((start, 2.0 * number), (end, 2.0 * number + 1.5)):
                wrist = (0.35 + 0.2 * np.cos(turn), -0.45 + 0.25 * np.sin(turn))
                keys[time] = _posture(wrist, (-0.45, 0.89), pointing=False)
    keys[max(keys) + 2 * _GAP_MS] = rest
    clock = np.arange(0, duration_ms, 1000 / _FPS)
    columns = np.array(list(keys.values())).reshape(len(keys), -1).T
    body = np.stack([np.interp(clock, list(keys), column) for column in columns], axis=1)
    # The camera faces the signer, and counts downwards: both axes turn round.
    pixels = _ORIGIN - _SHOULDER_PIXELS * body.reshape(len(clock), len(JOINTS), 2)
    return PoseTrack(pixels.astype(np.float32), _FPS, _WIDTH, _HEIGHT)


def _posture(wrist: XY, direction: XY, *, pointing: bool) -> NDArray[np.float64]:
    """The JOINTS, with the right hand at work and the left at rest."""
    right_arm, right_hand = _limb(wrist, direction, pointing)
    left_arm, left_hand = (part * (-1, 1) for part in _limb(*_PLACES["rest"], False))
    return np.concatenate([[(0, 0.55)], right_arm, left_arm, right_hand, left_hand])


def _limb(
    wrist: XY, direction: XY, pointing: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A right arm and its hand. A pointing hand curls all its fingers but the index."""
    elbow = (0.62 + 0.15 * wrist[0], -0.72 + 0.2 * wrist[1])
    along, across = np.array(direction), np.array([-direction[1], direction[0]])
    hand = [np.array(wrist)]
    for finger, side in enumerate((0.09, 0.05, 0.01, -0.03, -0.07)):
        curled = pointing and finger != 1
        reaches = (0.18, 0.23, 0.21, 0.17) if curled else (0.18, 0.26, 0.32, 0.37)
        scale = 0.6 if finger == 0 else 1.0
        hand += [wrist + scale * reach * along + side * across for reach in reaches]
    return np.array([(0.5, 0), elbow, wrist]), np.array(hand)

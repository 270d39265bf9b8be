"""Where points aim, in shoulder widths from the chest: x to the signer's right, y up."""

from signloci.document import XY, Sign

REACH = 1.0
"""How far beyond its tip a finger is taken to point, in lengths of the finger."""

# Where a signer sits in the frames of Yin et al., for pose that comes without shoulders.
_NECK, _SHOULDERS = (315, 140), 120


def aim_of(sign: Sign) -> XY | None:
    """Where a sign points: along the finger, from the knuckle through the tip."""
    pose = sign.pose
    if pose is None:
        return None
    x, y = pose.body_tip or _on_body(pose.tip)
    from_x, from_y = pose.body_knuckle or _on_body(pose.knuckle)
    return x + REACH * (x - from_x), y + REACH * (y - from_y)


def _on_body(pixel: XY) -> XY:
    return (_NECK[0] - pixel[0]) / _SHOULDERS, (_NECK[1] - pixel[1]) / _SHOULDERS

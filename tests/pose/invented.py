"""Invented signing, as OpenPose would have seen it in a frame of 1280 by 720."""

import gzip
import json
import random

from signloci.document import Document, Hand, Sign, Utterance

LAP = {"right": (560, 650), "left": (720, 650)}


def hand(tip, confidence=0.8):
    """The knuckle is 30 px below the index fingertip, and the other joints are well away."""
    if tip is None:
        return [0.0] * 63
    joints = [(tip[0] + 11, tip[1] + 57)] * 21
    joints[8], joints[5] = tip, (tip[0], tip[1] + 30)
    return [value for x, y in joints for value in (x, y, confidence if x or y else 0)]


def person(right=LAP["right"], left=LAP["left"], shift=0, scale=1):
    """Facing the camera, with shoulders 240 px wide around (640, 280)."""
    body = [(640, 170), (640, 280), (520, 280), (480, 460), (560, 600)]
    body += [(760, 280), (800, 460), (720, 600)]
    keypoints = {
        "pose_keypoints_2d": [v for x, y in body for v in (x, y, 0.9)] + [0.0] * 51,
        "face_keypoints_2d": [640.0, 170.0, 0.5] * 2,
        "hand_left_keypoints_2d": hand(left),
        "hand_right_keypoints_2d": hand(right),
    }
    for values in keypoints.values():
        for i in range(0, len(values), 3):
            if values[i + 2]:
                values[i : i + 2] = values[i] * scale + shift, values[i + 1] * scale
    return keypoints


def in_a_mirror(right=LAP["right"], left=LAP["left"]):
    """What an estimator makes of a flipped video: the body is as before, the hands change over."""
    return person(right=(1280 - left[0], left[1]), left=(1280 - right[0], right[1]))


def camera(frames, name="a1", recording="story", size=(1280, 720)):
    """`frames` has the people of each frame, as a list or by number."""
    numbered = frames.items() if isinstance(frames, dict) else enumerate(frames)
    frames = {str(number): {"version": 1.3, "people": people} for number, people in numbered}
    return {"id": recording, "camera": name, "width": size[0], "height": size[1], "frames": frames}


def write_wrapper(path, *cameras, **style):
    text = json.dumps(cameras, **style).encode()
    path.write_bytes(gzip.compress(text, 1) if path.suffix == ".gz" else text)
    return path


def write_folder(folder, frames, video="story"):
    folder.mkdir(exist_ok=True)
    for number, people in enumerate(frames):
        path = folder / f"{video}_{number:012}_keypoints.json"
        path.write_text(json.dumps({"version": 1.3, "people": people}), "utf-8")
    return folder


def transcript(*signs, name="story", **fields):
    return Document(name=name, utterances=[Utterance(list(signs))], **fields)


def sign(start=0, end=100, hand=Hand.RIGHT, signer="A", gloss="$INDEX1"):
    return Sign(gloss, signer, start, end, hand)


def story(fps=50, seed=1, seen=person, seconds=40):
    """A transcript and its frames. Each of twelve glosses has a place of its own."""
    chance = random.Random(seed)
    places = {f"SIGN{n}": (400 + 30 * n, 200 + 20 * (5 * n % 12)) for n in range(12)}
    glosses = [chance.choice(list(places)) for _ in range(seconds * 5 // 2)]
    signs = [sign(400 * n, 400 * n + 400, gloss=gloss) for n, gloss in enumerate(glosses)]
    people = {gloss: [seen(right=place)] for gloss, place in places.items()}
    frames = [people[glosses[int(n * 2.5 / fps)]] for n in range(round(seconds * fps))]
    return transcript(*signs), frames

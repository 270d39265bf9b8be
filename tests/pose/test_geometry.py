"""Where a sign is made: which hand, which frames, and in which units."""

import json
from statistics import median

import pytest
from pose.invented import LAP, in_a_mirror, person, sign, transcript

from signloci import pipeline
from signloci.document import Hand, HandPose, Media, Signer

RIGHT_UP, LEFT_UP = (400, 220), (820, 340)
AT_RIGHT = HandPose((200, 110), (200, 125), (1, 0.25), (1, 0.125))
AT_LEFT = HandPose((410, 170), (410, 185), (-0.75, -0.25), (-0.75, -0.375))


def test_pixels_are_the_papers_and_body_units_are_the_signers(attach):
    document = transcript(sign(hand=Hand.RIGHT), sign(hand=Hand.LEFT))
    right, left = attach(document, [[person(RIGHT_UP, LEFT_UP)]] * 5)
    assert (right.pose, left.pose) == (AT_RIGHT, AT_LEFT)
    assert document.notes == []


@pytest.mark.parametrize(
    ("scale", "shift", "size"), [(1.5, 0, (1920.0, 1080.0)), (1, -160, (960, 720))]
)
def test_the_frame_size_does_not_matter(attach, scale, shift, size):
    frames = [[person(RIGHT_UP, scale=scale, shift=shift)]] * 5
    assert attach(transcript(sign()), frames, size=size)[0].pose == AT_RIGHT


@pytest.mark.parametrize("size", [(1280, 720), (0, 0)])
def test_a_distant_signer_or_an_unknown_frame_is_scaled_by_the_shoulders(attach, size):
    frames = [[person(tip, scale=0.25, shift=90)] for tip in [(400, 220), (500, 220)]]
    first, second = attach(transcript(sign(0, 20), sign(20, 40)), frames, size=size)
    assert second.pose.tip[0] - first.pose.tip[0] == 50
    assert first.pose.body_tip == AT_RIGHT.body_tip


def test_a_sign_is_the_mean_of_its_own_frames(attach):
    frames = [[person((x, 200))] for x in (900, 400, 420, 500, 900)]
    long, instant = attach(transcript(sign(20, 80), sign(45, 45)), frames)
    assert (long.pose.tip, instant.pose.tip) == ((220, 100), (210, 100))


def test_points_not_seen_do_not_move_the_hand(attach):
    at_zero, unsure = person(), person((900, 90))
    at_zero["hand_right_keypoints_2d"] = [0, 0, 0.4] * 21
    unsure["hand_right_keypoints_2d"][2::3] = [0] * 21
    frames = [[person(RIGHT_UP)], [at_zero], [unsure], [person(None)], []]
    seen, unseen = attach(transcript(sign(0, 100), sign(20, 100)), frames)
    assert (seen.pose, unseen.pose) == (AT_RIGHT, None)


def test_frames_missing_in_the_middle_and_at_the_end(attach):
    document = transcript(sign(0, 40), sign(400, 440), sign(1000, 1400), sign(20_000, 20_400))
    signs = attach(document, {50: [person(RIGHT_UP)], 0: [person(RIGHT_UP)]})
    assert [each.pose for each in signs] == [AT_RIGHT, None, AT_RIGHT, None]
    assert document.notes == ["No pose for 2 of the 4 signs of signer A."]


def test_time_origin_is_the_videos_time_at_the_start_of_the_transcript(attach):
    videos = [Media("story_1c.mp4", origin_ms=20), Media("story_1a1.mp4", origin_ms=200)]
    frames = [[person()]] * 10 + [[person(RIGHT_UP)]] * 5
    assert attach(transcript(sign(0, 100), media=videos), frames)[0].pose == AT_RIGHT


@pytest.mark.parametrize(
    ("hand", "dominant", "expected"),
    [
        (Hand.DOMINANT, Hand.LEFT, AT_LEFT),
        (Hand.NON_DOMINANT, Hand.LEFT, AT_RIGHT),
        (Hand.BOTH, Hand.LEFT, AT_LEFT),
        (Hand.BOTH, Hand.RIGHT, AT_RIGHT),
        (Hand.RIGHT, Hand.LEFT, AT_RIGHT),
    ],
)
def test_the_hand_that_makes_the_sign(attach, hand, dominant, expected):
    document = transcript(sign(hand=hand), signers={"A": Signer(dominant=dominant)})
    assert attach(document, [[person(RIGHT_UP, LEFT_UP)]] * 5)[0].pose == expected


def test_a_left_handed_signer_is_recognised_where_the_tiers_do_not_say(attach):
    frames = [[person(left=LEFT_UP)]] * 2 + [[person(RIGHT_UP, LEFT_UP)]]
    signs = [sign(20 * n, 20 * n + 20, Hand.DOMINANT) for n in range(3)]
    attach(transcript(*signs, weak := sign(40, 60, Hand.NON_DOMINANT)), frames)
    assert (signs[2].pose, weak.pose) == (AT_LEFT, AT_RIGHT)


def test_an_unknown_hand_is_the_raised_one_and_never_the_one_in_the_lap(attach):
    frames = [[person(RIGHT_UP)]] * 2 + [[person(left=LEFT_UP)], [person(None, LAP["left"])]]
    signs = attach(transcript(*(sign(20 * n, 20 * n + 20, Hand.UNKNOWN) for n in range(4))), frames)
    assert [each.pose for each in signs] == [AT_RIGHT, AT_RIGHT, AT_LEFT, None]


def test_a_two_handed_sign_has_its_other_hand_if_the_dominant_is_hidden(attach):
    assert attach(transcript(sign(hand=Hand.BOTH)), [[person(None, LEFT_UP)]])[0].pose == AT_LEFT


def test_a_mirrored_video_swaps_the_hands_along_with_x(attach):
    document = transcript(sign(hand=Hand.RIGHT), sign(hand=Hand.LEFT))
    right, left = attach(document, [[in_a_mirror(RIGHT_UP, LEFT_UP)]] * 5, mirrored=True)
    assert (right.pose, left.pose) == (AT_RIGHT, AT_LEFT)


def test_real_signs_lie_where_they_lie_in_dgs_coref(data):
    """The evidence that the paper's pixels are those of 640 by 360 frames."""
    theirs = {}
    for conversation in json.loads((data / "dgs-coref/data.json").read_bytes()).values():
        for each in (each for utterance in conversation["glosses"] for each in utterance):
            if each["hand"] == "r" and all(each.get("FINGER_TIP") or [0]):
                theirs.setdefault(each["gloss"], []).append(each["FINGER_TIP"])
    (document,) = pipeline.read_all(data / "dgs-corpus/1413451-11105600-11163240.eaf")
    ours = [each for each in document.signs if each.gloss in theirs and each.hand is Hand.RIGHT]
    assert len(ours) > 100
    for axis in (0, 1):
        usual = {gloss: median(tip[axis] for tip in tips) for gloss, tips in theirs.items()}
        ratio = median(each.pose.tip[axis] / usual[each.gloss] for each in ours)
        assert 0.9 < ratio < 1.1

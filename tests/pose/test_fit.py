"""Frame rate, length and mirroring, checked against the transcript."""

import copy
from itertools import product

import numpy as np
import pytest
from pose.invented import in_a_mirror, person, sign, story, transcript, write_folder

from signloci import pipeline
from signloci.document import PoseTrack, Sign
from signloci.formats import pose
from signloci.formats.pose import fit, geometry, skeleton
from signloci.support.errors import SignlociError


def poses(signs):
    return [each.pose for each in signs]


def settle(track, document, signer="A", **known):
    options = {"fps": None, "mirrored": False, "same_id": False, "same_name": False}
    return fit.settle(track, document, signer, **options | known)


def still(frames, fps):
    return PoseTrack(np.ones((frames, 49, 2), np.float32), fps, 1280, 720)


@pytest.mark.parametrize("fps", [25, 30])
def test_a_wrong_frame_rate_is_put_right(attach, fps):
    document, frames = story(fps)
    assert poses(attach(document, frames)) == poses(attach(*story(50)))
    assert document.pose["A"].fps == fps
    assert f"read at {fps} frames a second, not 50" in document.notes[0]


def test_frames_missing_at_the_end_are_not_taken_for_half_the_rate(attach):
    document, frames = story(seconds=60)
    signs = attach(document, frames[:1500])
    assert document.pose["A"].fps == 50
    assert [bool(each.pose) for each in signs] == [True] * 75 + [False] * 75


def test_where_too_few_signs_tell_the_two_apart_the_user_is_asked(attach):
    frames = [[person()]] * 499 + [[person((400, 220))]]
    with pytest.raises(SignlociError, match=r"(?s)at 25 it would last as long.*--pose-fps"):
        attach(transcript(sign(19_960, 20_000)), frames)
    assert attach(transcript(sign(19_960, 20_000)), frames, fps=25)[0].pose.tip == (200, 110)


def test_a_folder_gets_its_rate_from_its_length_or_asks(tmp_path):
    folder = write_folder(tmp_path / "frames", [[person()]] * 31)
    pose.attach(document := transcript(sign(0, 1000)), [folder])
    assert document.pose["A"].fps == 30
    assert "read at 30 frames a second" in document.notes[0]
    with pytest.raises(SignlociError, match="states no frame rate"):
        pose.attach(transcript(sign(0, 9000)), [folder])


def test_a_mirrored_video_is_recognised(attach):
    document, frames = story(seen=in_a_mirror, seconds=8)
    assert poses(attach(document, frames)) == poses(attach(*story(seconds=8)))
    assert "mirror image" in document.notes[0]


@pytest.mark.parametrize("frames", [75, 40_000])
def test_a_length_that_cannot_fit_is_another_recording(frames):
    with pytest.raises(SignlociError, match="another recording"):
        settle(still(frames, 25), transcript(sign(59_000, 60_000)))


def test_a_transcript_may_cover_only_the_start_of_its_own_recording():
    assert settle(still(40_000, 25), transcript(sign(59_000, 60_000)), same_name=True) == []


def test_signs_without_times_are_left_without_pose(attach):
    attach(document := transcript(Sign("$INDEX1", "A")), [[person()]])
    assert (document.pose, document.signs[0].pose) == ({}, None)
    assert "have no times" in document.notes[0]


@pytest.fixture(scope="module")
def real(data):
    names = ("1413451-11105600-11163240", "1413703", "1418836-15524810-15550340")
    return [pipeline.read_all(data / f"dgs-corpus/{name}.eaf")[0] for name in names]


def test_real_pose_is_taken_as_it_is(real):
    assert [each.pose["A"].fps for each in real] == [50] * 3
    for each in real:
        signs = geometry.timed_signs(each, "A")
        assert sum(sign.pose is not None for sign in signs) > 0.99 * len(signs)
        assert not any("openpose" in note for note in each.notes)
    assert "No pose for signer B, so their spatial relations are absent." in real[1].notes


@pytest.mark.parametrize("which", range(3))
def test_real_pose_at_half_the_rate_and_in_a_mirror_is_put_right(real, which):
    true = real[which].pose["A"]
    track = PoseTrack(true.points[::2].copy(), 50, 1280, 720)
    track.points[..., 0] = 1280 - track.points[..., 0]
    skeleton.swap_sides(track)
    assert len(settle(track, real[which])) == 2
    assert track.fps == 25
    np.testing.assert_allclose(1280 - track.points[..., 0], true.points[::2, :, 0], atol=1e-3)


def test_real_pose_lines_up_with_its_own_signs_at_its_own_rate_and_with_nothing_else(real):
    found = {}
    for filmed in real:
        placement = geometry.Placement(filmed.pose["A"])
        for glossed, signer, rate in product(real, "AB", fit.RATES):
            if signs := geometry.timed_signs(glossed, signer):
                body = placement.fingers(geometry.times_of(signs), rate)[1]
                found[filmed.name, glossed.name, signer, rate] = fit.likeness(signs, body)
    clear = {case for case, likeness in found.items() if likeness.is_clear}
    assert clear == {(each.name, each.name, "A", 50) for each in real}
    assert len(found) == 120
    assert [round(found[case].correlation, 2) for case in sorted(clear)] == [0.55, 0.34, 0.44]


def test_real_pose_of_another_recording_of_the_same_length_is_refused(real):
    track = copy.copy(real[1].pose["A"])
    track.points = np.resize(real[0].pose["A"].points, track.points.shape)
    with pytest.raises(SignlociError, match="do not follow the signs"):
        settle(track, real[1])
    assert "do not follow the signs" in settle(track, real[1], same_name=True)[0]

"""Which file shows which signer of which recording."""

import subprocess
import sys

import pytest
from pose.invented import camera, in_a_mirror, person, sign, transcript, write_folder, write_wrapper

from signloci import pipeline
from signloci.document import HandPose, Media, Signer
from signloci.formats import pose
from signloci.support.errors import SignlociError

TO_THE_RIGHT, TO_THE_LEFT = [[person((400, 280))]] * 5, [[person((880, 280))]] * 5


def dialogue(first="A", second="B", **fields):
    return transcript(sign(signer=first), sign(signer=second), **fields)


def sideways(document):
    return [each.pose and each.pose.body_tip[0] for each in document.signs]


def test_signers_face_each_other_so_one_place_is_to_opposite_sides(tmp_path):
    cameras = camera(TO_THE_LEFT, "b1"), camera([[person()] * 2], "c"), camera(TO_THE_RIGHT)
    pose.attach(document := dialogue(), [write_wrapper(tmp_path / "p.json.gz", *cameras)])
    assert (sideways(document), document.notes) == ([1, -1], [])


def test_a_camera_is_not_given_to_the_other_signer(tmp_path):
    path = write_wrapper(tmp_path / "p.json", camera(TO_THE_RIGHT, "a1"))
    pose.attach(document := transcript(sign(signer="B")), [path])
    assert sideways(document) == [None]
    assert document.notes == ["No pose for signer B, so their spatial relations are absent."]


def test_without_pose_the_run_says_so_once_and_keeps_the_poses_of_the_file():
    pose.attach(document := dialogue())
    pose.attach(document)
    assert len(document.notes) == 1
    assert "spatial relations are absent" in document.notes[0]
    placed = transcript(sign())
    placed.signs[0].pose = given = HandPose((1, 2), (3, 4))
    pose.attach(placed)
    assert (placed.signs[0].pose, placed.notes) == (given, [])


def test_one_source_a_signer_by_option_participant_or_file_name(tmp_path):
    first = write_folder(tmp_path / "x=y", TO_THE_RIGHT)
    second = write_folder(tmp_path / "story_s2", TO_THE_LEFT)
    for sources in ([f"S1={first}", second], [f"ber-01={first}", f"s2={second}"]):
        document = dialogue("S1", "S2", signers={"S1": Signer("BER-01")})
        pose.attach(document, sources, fps=50)
        assert sideways(document) == [1, -1]


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        (["{}"], "not clear which signer"),
        (["C={}"], "no signer 'C'"),
        (["A={}", "A={}"], "a second source"),
        (["A={}.pose"], "no such file"),
    ],
)
def test_sources_that_cannot_be_matched(tmp_path, sources, cause):
    folder = write_folder(tmp_path / "frames", TO_THE_RIGHT)
    with pytest.raises(SignlociError, match=cause):
        pose.attach(dialogue(), [source.format(folder) for source in sources], fps=50)


@pytest.mark.parametrize("fps", [0, -25, float("nan"), float("inf")])
def test_a_frame_rate_must_be_one(fps):
    with pytest.raises(SignlociError, match="not a frame rate"):
        pose.attach(dialogue(), fps=fps)


@pytest.mark.parametrize(
    ("recording", "name", "video", "is_same"),
    [
        ("1000001", "1000001", "", True),
        ("1000001", "renamed", "https://example.org/1000001_1a1.mp4", True),
        ("1000001", "copy of 1000001", "", True),
        ("1000002", "1000001", "", False),
        ("1000002", "pose", "1000001_1a1.mp4", False),
        ("1000001", "1000001-10000000-11000000", "", False),
        ("other", "story", "", False),
        ("other", "pose", "", True),
    ],
)
def test_pose_from_another_recording_is_refused(tmp_path, recording, name, video, is_same):
    path = write_wrapper(tmp_path / "pose_openpose.json", camera(TO_THE_RIGHT, "a1", recording))
    document = transcript(sign(), name=name, media=[Media(video)])
    if is_same:
        pose.attach(document, [path])
    else:
        with pytest.raises(SignlociError, match=f"pose of recording {recording}, but"):
            pose.attach(document, [path])
    assert sideways(document) == [1 if is_same else None]


def test_the_time_origin_is_that_of_the_video_with_the_same_name(tmp_path):
    media = [Media("file:///D:\\Film\\Front%20view.mp4", origin_ms=100), Media("file:///side.mp4")]
    frames = TO_THE_LEFT + TO_THE_RIGHT
    document = transcript(sign(), media=media)
    pose.attach(document, [write_folder(tmp_path / "front view", frames)], fps=50)
    assert sideways(document) == [1]
    with pytest.raises(SignlociError, match="start at different times"):
        pose.attach(document, [write_folder(tmp_path / "frames", frames)], fps=50)


@pytest.mark.parametrize(
    ("present", "found"),
    [
        (["story_openpose.json.gz", "story_openpose.json", "story_a.pose"], 1),
        (["story_a.pose", "story_b.pose", "story_2.pose", "story2_openpose.json"], 2),
        (["story.pose"], 1),
        (["story_a.pose", "story_a.eaf"], 0),
    ],
)
def test_pose_is_found_beside_its_transcript(tmp_path, present, found):
    for name in present:
        (tmp_path / name).touch()
    assert pose.find_beside(tmp_path / "story.eaf.gz") == [tmp_path / n for n in present[:found]]


def test_a_transcript_without_pose_does_not_wait_for_numpy():
    code = "import sys, signloci.formats.pose; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_commands_options_reach_the_pose(cli, tmp_path):
    table = tmp_path / "story.csv"
    table.write_text("gloss,signer,hand,start_ms,end_ms\n$INDEX1,S1,right,200,400\n")
    folder = write_folder(tmp_path / "frames", [[person()]] * 5 + [[in_a_mirror((400, 280))]] * 5)
    options = ["--pose", f"S1={folder}", "--pose-fps", 25, "--mirrored", "--resolver", "paper"]
    result = cli("annotate", table, "--convention", "dgs", "-o", tmp_path / "out.jsonl", *options)
    assert result.exit_code == 0, result.stderr
    assert sideways(pipeline.read(tmp_path / "out.jsonl")) == [1]

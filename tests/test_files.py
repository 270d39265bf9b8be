import pytest

from signloci import SignlociError
from signloci.support import files, limits, modelfile

TEXT = "gloss;text\nNIÑO;“el niño”\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_give_the_same_text(encoding):
    assert files.decode(TEXT.encode(encoding), "f") == TEXT


@pytest.mark.parametrize(
    "text", ["Début;Fin;Catégorie\n" + "0,5;0,9;Léa;CŒUR;FRÈRE;à la maison\n" * 20, "NÃO AÇÃO É"]
)
def test_glosses_saved_by_windows_are_not_taken_for_another_script(text):
    assert files.decode(text.encode("cp1252"), "f") == text


def test_a_first_accent_far_into_the_file_is_not_missed():
    text = "CASA\n" * 100_000 + "NIÑO"
    assert files.decode(text.encode(), "f") == text


def test_only_cr_and_lf_end_a_line():
    assert files.split_lines("a\u2028b\r\nc\rd\n\n", "f") == ["a\u2028b", "c", "d", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: "a\n" + "b" * (limits.LINE_CHARACTERS + 1), "line 2: longer than the limit"),
        (lambda: "\n" * (limits.FILE_LINES + 1), "5,000,000 lines"),
    ],
)
def test_text_past_a_limit_is_refused(text, message):
    with pytest.raises(SignlociError, match=message):
        files.split_lines(text(), "f")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "f.txt"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError):
        files.write_chunks(path, (b"x" * (1 // number) for number in (1, 0)))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "f.txt"
    path.touch(0o600)
    before = path.stat().st_mode
    files.write_chunks(path, [b"new"])
    assert (path.stat().st_mode, path.read_bytes()) == (before, b"new")


def test_a_model_replaces_a_model_and_no_other_file(tmp_path):
    manifest = modelfile.Manifest(task="tagger", method="m", version=1)
    for content in (b"one", b"two"):
        modelfile.save(tmp_path / "m", manifest, {"part": content})
    assert modelfile.load(tmp_path / "m", "tagger", {"m": 1})[1] == {"part": b"two"}
    (tmp_path / "story.eaf").write_text("<ANNOTATION_DOCUMENT/>")
    with pytest.raises(SignlociError, match="not replaced"):
        modelfile.save(tmp_path / "story.eaf", manifest, {})

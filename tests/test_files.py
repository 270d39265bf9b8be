import errno
import os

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


@pytest.mark.parametrize(
    "text",
    [
        "SÍ TÚ",
        "MÜDE GRÖßE",
        "Å Ö GÅ",
        "CŒUR ÊTRE ÉTÉ À",
        "“IX” – CAT",
        "ÞÚ ÉG HÚS",
        "PÄÄÄÄNI",
        "DØV LÆRE HØRE",
    ],
)
def test_short_western_lists_need_no_option(text):
    assert files.decode(text.encode("cp1252"), "f") == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "КОШКА СПАТЬ"),
        ("koi8-r", "кошка IX"),
        ("cp1253", "ΓΑΤΑ IX ΣΠΙΤΙ"),
        ("cp1254", "BEN OKUL GİTMEK ÖĞRETMEN IX ŞİMDİ"),
        ("cp1255", "חתול IX בית"),
        ("cp1256", "قطة IX بيت"),
        ("cp932", "猫 IX 寝る"),
        ("gbk", "猫 IX 睡觉"),
        ("cp949", "고양이1 IX 자다"),
        ("cp1250", "ŻÓŁW IX SPAĆ PIĘĆ KSIĄŻKA"),
        ("cp1250", "JA IŚĆ PO CHLEB"),
        ("cp1250", "PES BĚŽET IX KOČKA SPÁT JÁ VIDĚT ŘEKA"),
    ],
)
def test_other_code_pages_are_refused_until_they_are_named(encoding, text):
    data = f"IX\r\n{text}".encode(encoding)
    with pytest.raises(SignlociError, match=r"(?s)line 2: .*--encoding"):
        files.decode(data, "f")
    assert files.decode(data, "f", encoding) == f"IX\r\n{text}"
    assert files.decode(text.encode(), "f", encoding) == text  # a folder may hold UTF-8 too


@pytest.mark.parametrize("word", ["NIÑO", "niño"])
def test_one_stray_byte_does_not_garble_a_whole_file(word):
    with pytest.raises(SignlociError, match=r"(?s)line 4: the file is UTF-8, but.*--encoding"):
        files.decode(f"{word}\n".encode() * 3 + word.encode("cp1252"), "f")


def test_encoding_on_the_command_line(cli, tmp_path):
    (path := tmp_path / "in.csv").write_bytes("gloss\nКОШКА\n".encode("cp1251"))
    assert cli("convert", path, "-o", tmp_path / "o.txt", "--encoding", "CP1251").exit_code == 0
    assert (tmp_path / "o.txt").read_text("utf-8") == "КОШКА\n"
    for name in ("russian", "zip"):
        result = cli("convert", path, "-o", tmp_path / "o.txt", "--encoding", name)
        assert f"no encoding is called {name!r}" in result.stderr


@pytest.mark.parametrize(
    ("name", "safe"),
    [("CON", "CON_"), ("nul.old", "nul_.old"), ("CONTACT", "CONTACT"), ('a:b?/"c.', "a_b___c_")],
)
def test_names_that_windows_allows(name, safe):
    assert files.safe_name(name) == safe


def test_the_longest_name_can_be_written_and_a_longer_one_is_an_error(tmp_path):
    files.write_chunks(tmp_path / ("a" * 255), [b"x"])
    with pytest.raises(SignlociError, match="shorter name"):
        files.write_chunks(tmp_path / ("a" * 256), [b"x"])


def test_a_full_disk_is_one_error_and_leaves_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SignlociError, match="Free some space"):
        files.write_chunks(tmp_path / "f.txt", [b"x"])
    assert not list(tmp_path.iterdir())


def test_a_name_that_is_not_unicode_is_one_error(tmp_path):
    with pytest.raises(SignlociError, match="name is not in UTF-8"):
        files.read_bytes(tmp_path / "caf\udce9.txt")


def test_a_stray_nul_does_not_garble_utf8():
    text = "NIÑO IX CAER\0\nYO MIRAR NIÑA IX-a\n"
    assert files.decode(text.encode(), "f") == text

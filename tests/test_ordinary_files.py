"""The invented files in faults/, through `annotate` with no option, as a new user tries them."""

import csv
import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree

import signloci

FAULTS = Path(__file__).parent / "faults"


@pytest.fixture
def annotated(cli, tmp_path):
    """The rows of the output, and what the command said."""

    def run(source):
        result = cli("annotate", source, "-o", tmp_path / "out.csv")
        assert result.exit_code == 0, result.stderr
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream)), result.stderr

    return run


@pytest.mark.parametrize(
    ("name", "found", "lexical"),
    [
        ("unread.eaf", "2 signers, 3 signs, 0 points, convention plain", "CAT RUN BOOK"),
        ("both-tier.eaf", "1 signer, 3 signs, 0 points, convention plain", "OTTER RIVER SWIM"),
        ("hands-dg.eaf", "1 signer, 2 signs, 1 point, convention plain", "CAT YOU"),
        ("no-left.eaf", "2 signers, 2 signs, 0 points, convention plain", "CAT BOOK"),
        ("gloss-type.eaf", "1 point, convention plain; not read: 'Notes'", "OTTER IX SLEEP"),
        ("portuguese.eaf", "2 points, convention lgp", "LONTRA NADAR ELA PEIXE COMER EU VER"),
        ("repeated-values.tsv", "1 signer, 2 signs", "OTTER SWIM"),
        ("polish.txt", "1 point, convention plain", "JA IŚĆ PO CHLEB IX DOM"),
        ("house1a.txt", "2 points, convention plain", "BOY IX HOUSE SEE IX RUN"),
        ("asl.txt", "5 points, convention asl-textbook", "I KNOW MAX YOU LIKE IX I HELP YOU"),
        ("french.txt", "1 point, convention plain", "MOI MANGER DU PAIN"),
        ("punct.txt", "3 points, convention plain", "YOU LIKE IX CAT IX RUN"),
        ("libras.txt", "2 points, convention libras", "EU GOSTAR MENINO ELE"),
        ("finnish.txt", "2 points, convention finsl", "SAUKKO OS UIDA  MINÄ NÄHDÄ SAUKKO"),
        ("bracket-glosses.conllu", "3 points, convention lsf", "LOUTRE PNT NAGER MOI VOIR PNT"),
        ("korean.txt", "3 signs, 0 points", "학교 가다 달리다"),
        ("bsl-new-sign.txt", "1 point, convention bsl", "I SEE OTTER"),
        ("ngt.txt", "2 points, convention ngt", "OTTER PT ZWAAIEN PT"),
        ("unnamed-first-column.csv", "2 signs, 1 point", "OTTER IX"),
        ("hidden.xlsx", "1 sign, 0 points, convention plain; not read: 'old'", "CAT"),
        ("subtitles.srt", "2 signs, 1 point", "OTTER IX"),
        ("joined-bom.conllu", "2 signs, 1 point", "OTTER IX"),
    ],
)
def test_each_is_read_right_and_summed_up(annotated, name, found, lexical):
    rows, said = annotated(FAULTS / name)
    assert " ".join(row["lexical"] for row in rows) == lexical
    assert found in said
    assert ("No points were found" in said) == all(row["kind"] != "point" for row in rows)


@pytest.mark.parametrize(
    ("name", "same", "apart"),
    [
        (
            "asl.txt",
            [("IX-1", "ME"), ("IX-2", "YOU"), ("fs-MAX", "IX-a")],
            ("IX-1", "IX-2", "IX-a"),
        ),
        ("bracket-glosses.conllu", [("[LOUTRE]", "PNT[loutre]")], ("[LOUTRE]", "PNT[MOI]")),
    ],
)
def test_signer_and_addressee_are_nobody_else(annotated, name, same, apart):
    chain = {row["gloss"]: row["chain"] for row in annotated(FAULTS / name)[0]}
    assert all(chain[one] == chain[other] != "" for one, other in same)
    assert len({chain[gloss] for gloss in apart}) == len(apart)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["cp1251.txt"], ["line 1", "not UTF-8 or Western", "--encoding"]),
        (["mixed.txt"], ["line 4", "another encoding", "--encoding"]),
        (["frames.csv"], ["could be seconds, frames or milliseconds", "start_ms"]),
        (["comment-inside.conllu"], ["line 4", "a comment stands between the words"]),
        (["unread.eaf", "--gloss", "Gloss", "--gloss", "Glos Ben"], ["'Gloss', 'Gloss Ben'"]),
        (["fps-1000.eaf", "--pose", FAULTS / "camera.pose"], ["1000 frames", "--pose-fps 25"]),
    ],
)
def test_each_refusal_names_the_cause_and_the_remedy(cli, tmp_path, arguments, words):
    result = cli("annotate", FAULTS / arguments[0], *arguments[1:], "-o", tmp_path / "out.csv")
    assert result.exit_code == 1 and not list(tmp_path.iterdir())
    assert [word for word in words if word not in result.stderr] == []


def test_the_right_frame_rate_gives_every_sign_its_pose():
    document = signloci.read(FAULTS / "fps-1000.eaf", pose=FAULTS / "camera.pose", pose_fps=25)
    assert [sign.pose is not None for sign in document.signs] == [True] * 6


@pytest.mark.parametrize("to", ["conllu", "jsonl", "csv", "conll", "html", "txt"])
def test_output_names_no_user_and_no_folder(cli, tmp_path, to):
    (corpus := tmp_path / "marta").mkdir()
    shutil.copy(FAULTS / "media.eaf", corpus)
    (corpus / "table.csv").write_text("file,gloss\nC:\\Users\\marta\\one.eaf,CAT\n")
    out = corpus / f"all.{to}"
    assert cli("annotate", corpus, "-o", out, "--jobs", 1).exit_code == 0
    assert "marta" not in out.read_text("utf-8")


def test_video_links_work_from_the_folder_of_the_output(cli, tmp_path):
    shutil.copy(FAULTS / "media.eaf", tmp_path)
    for to in ("eaf", "jsonl"):
        assert (
            cli("annotate", tmp_path / "media.eaf", "-o", tmp_path / f"a/b/o.{to}").exit_code == 0
        )
    assert etree.parse(tmp_path / "a/b/o.eaf").xpath("//@RELATIVE_MEDIA_URL") == ["../../a.mp4"]
    (media,) = json.loads((tmp_path / "a/b/o.jsonl").read_text("utf-8"))["media"]
    assert (media["url"], media["relative_url"]) == ("a.mp4", "../../a.mp4")


def test_a_folder_run_says_what_it_passed_over(cli, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    shutil.copy(FAULTS / "asl.txt", corpus / "CON.txt")
    for name in ("README.txt", "old.xls", "index.json", "film.mp4"):
        (corpus / name).write_text("CAT")
    result = cli("annotate", corpus, "-o", tmp_path / "out", "--jobs", 1)
    assert result.exit_code == 0
    assert all(name in result.stderr for name in ("README.txt", "old.xls", "index.json"))
    assert "film" not in result.stderr
    assert [path.name for path in (tmp_path / "out").glob("*.eaf")] == ["CON_.eaf"]


def test_a_backup_keeps_its_extension(cli, tmp_path):
    shutil.copy(FAULTS / "portuguese.eaf", out := tmp_path / "out.eaf")
    assert cli("annotate", FAULTS / "asl.txt", "-o", out).exit_code == 0
    assert (tmp_path / "out.backup1.eaf").read_bytes() == (FAULTS / "portuguese.eaf").read_bytes()


def test_four_hundred_signers_go_to_elan_and_back(cli, tmp_path):
    assert cli("annotate", FAULTS / "signers.csv", "-o", tmp_path / "out.eaf").exit_code == 0
    assert len(signloci.read(tmp_path / "out.eaf").signers) == 400


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_six_million_signs_under_a_memory_cap_are_one_error(tmp_path):
    signs = b",".join([b'{"gloss":"A"}'] * 6_000_000)
    line = b'{"signloci":1,"name":"a","utterances":[{"signs":[' + signs + b"]}]}\n"
    (source := tmp_path / "big.jsonl.gz").write_bytes(gzip.compress(line, 1))
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))"
    program = f"{cap}; import signloci.__main__"
    arguments = ["convert", source, "-o", tmp_path / "out.csv"]
    result = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert result.returncode == 1
    assert b"Split it" in result.stderr and b"Traceback" not in result.stderr


def test_our_conllu_is_valid_at_the_level_that_needs_no_trees(cli, tmp_path):
    from udtools import Validator

    assert cli("annotate", FAULTS / "portuguese.eaf", "-o", tmp_path / "o.conllu").exit_code == 0
    states = [
        Validator(lang="ud", level=level, output=None).validate_files([str(tmp_path / "o.conllu")])
        for level in (1, 2)
    ]
    assert [state.passed() for state in states] == [True, False]


def test_a_relative_link_through_a_users_folder_is_not_passed_on(cli, tmp_path):
    text = (FAULTS / "media.eaf").read_text("utf-8").replace("./a.mp4", "../../Users/marta/a.mp4")
    (source := tmp_path / "in.eaf").write_text(text, "utf-8")
    assert cli("convert", source, "-o", tmp_path / "o.jsonl").exit_code == 0
    (media,) = json.loads((tmp_path / "o.jsonl").read_text("utf-8"))["media"]
    assert media["url"] == "a.mp4" and "relative_url" not in media

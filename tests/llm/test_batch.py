"""Requests and responses as files, and the command line around them."""

import csv
import json
import threading
from pathlib import Path

import pytest
from fake_llm import asked, read_batch, response_line, story, text_of, write_batch

ANNOTATE = ("annotate", "--resolver", "llm", "--convention", "asl")


@pytest.fixture
def request_for(cli):
    def write(*arguments):
        result = cli(*ANNOTATE, *arguments, "--llm-requests", "requests.jsonl")
        assert result.exit_code == 0, result.output
        return read_batch(Path("requests.jsonl"))

    return write


@pytest.fixture
def take(cli):
    def run(lines, *arguments, output="out.csv"):
        write_batch(Path("responses.jsonl"), lines)
        return cli(*ANNOTATE, *arguments, "-o", output, "--llm-responses", "responses.jsonl")

    return run


def referents(path="out.csv"):
    rows = csv.DictReader(Path(path).read_text("utf-8-sig").splitlines())
    return [row["referent"] for row in rows if row["gloss"] == "IX-3p"]


def correct(path, row, referent):
    rows = list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))
    rows[row]["referent"] = referent
    with Path(path).open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def test_requests_need_no_output_and_no_server(cli, story_file, fake, tmp_path):
    result = cli(
        *(*ANNOTATE, story_file(60), "--llm", fake.url),
        *("--llm-requests", "requests.jsonl", "--llm-model", "big"),
    )
    assert "Wrote requests.jsonl: 3 requests, roughly" in result.stderr and not fake.bodies
    assert sorted(path.name for path in tmp_path.iterdir()) == ["requests.jsonl", "story.txt"]
    lines = read_batch(Path("requests.jsonl"))
    assert len({line["custom_id"] for line in lines}) == 3
    for line in lines:
        assert (line["method"], line["url"]) == ("POST", "/v1/chat/completions")
        assert line["body"]["model"] == "big" and len(line["custom_id"]) <= 64
    assert "story.txt" not in json.dumps(lines)


def test_a_folder_with_its_responses_in_any_order(story_file, request_for, take):
    story_file(60, "corpus/a.txt"), story_file(2, "corpus/b.txt"), story_file(2, "corpus/twin.txt")
    lines = list(map(response_line, request_for("corpus")))
    result = take(reversed(lines), "corpus", "--to", "csv", output="out")
    assert result.exit_code == 0 and "answered 120 of 120 points" in result.stderr
    assert referents("out/a.csv") == ["DOG", "fs-ANN"] * 60
    assert referents("out/b.csv") == referents("out/twin.csv") == ["DOG", "fs-ANN"] * 2


def test_errors_and_gaps_keep_the_trackers_answer(cli, story_file, request_for, take):
    requests = request_for(story_file(120))
    good, _, expired, refused, vllm, cut = map(response_line, requests)
    expired |= {"response": None, "error": {"code": "batch_expired", "message": "Too late."}}
    refused["response"] |= {"status_code": 429, "body": {"error": {"message": "Slow down."}}}
    vllm |= {"response": {"status_code": 400, "body": None}, "error": {"error": {"message": "No."}}}
    cut["response"]["body"]["choices"][0]["finish_reason"] = "length"
    result = take([cut, vllm, good, refused, expired, {"custom_id": "theirs"}], "story.txt")
    assert result.exit_code == 0
    assert "answered 40 of 240 points" in result.stderr
    assert "(120 failed, 40 missing, 40 cut off; the server said: Too late.)" in result.stderr
    assert "could not be read: 1." in result.stderr
    cli("annotate", "story.txt", "-o", "tracker.csv", "--convention", "asl")
    assert referents() == ["DOG", "fs-ANN"] * 20 + referents("tracker.csv")[40:]


def test_a_transcript_that_the_batch_did_not_reach(story_file, request_for, take):
    story_file(1, "corpus/a.txt"), story_file(2, "corpus/b.txt")
    result = take(map(response_line, request_for("corpus")[:1]), "corpus", output="out")
    assert result.exit_code == 0 and "4 keep the tracker's answer (4 missing)" in result.stderr


def test_a_second_batch_asks_only_what_is_left(cli, story_file, request_for, take):
    first, gap, long = map(response_line, request_for(story_file(60)))
    long |= {"response": None, "error": "This model's maximum context length is 2048 tokens."}
    write_batch(Path("first.jsonl"), [first, long])
    again = request_for("story.txt", "--llm-responses", "first.jsonl")
    assert again[0]["custom_id"] == gap["custom_id"]
    assert [len(asked(line["body"])) for line in again] == [45, 25, 25]
    take(map(response_line, again), "story.txt", "--llm-responses", "first.jsonl")
    assert referents() == ["DOG", "fs-ANN"] * 60


def test_small_windows_are_found_without_repeating_the_option(cli, story_file, request_for, take):
    requests = request_for(story_file(20), "--llm-context", 1500)
    take(map(response_line, requests), "story.txt")
    assert len(requests) > 2 and referents() == ["DOG", "fs-ANN"] * 20
    result = cli(*ANNOTATE, "story.txt", "--llm-requests", "r.jsonl", "--llm-context", 300)
    assert result.exit_code == 1 and "smallest window" in result.stderr


@pytest.mark.parametrize("name", ["story.txt", "renamed.txt"])
@pytest.mark.parametrize("edit", [("LAUGH", "CRY"), ("She ran", "He ran"), ("MEET", "MEET NOW")])
def test_answers_for_another_version_are_refused(story_file, request_for, take, edit, name):
    lines = list(map(response_line, request_for(story_file(60))))
    Path(name).write_text(story(60).replace(*edit, 1), "utf-8")
    result = take(lines, name)
    assert result.exit_code == 1 and "version" in result.stderr
    assert not Path("out.csv").exists()


def test_a_correction_made_while_the_batch_ran_wins(cli, story_file, request_for, take):
    lines = list(map(response_line, request_for(story_file())))
    take(lines, "story.txt")
    correct("out.csv", 7, "my aunt")
    assert take(lines, "story.txt").exit_code == 0
    assert referents() == ["DOG", "my aunt"]


def test_responses_as_windows_saves_them_and_cut_short(cli, story_file, request_for):
    lines = [json.dumps(response_line(each)) for each in request_for(story_file(60))]
    Path("r.jsonl").write_text("\r\n\r\n".join(lines)[:-50], "utf-16")
    result = cli(*ANNOTATE, "story.txt", "-o", "out.csv", "--llm-responses", "r.jsonl")
    assert "answered 80 of 120" in result.stderr and "could not be read: 1" in result.stderr


@pytest.mark.parametrize(
    ("name", "said"),
    [("requests.jsonl", "holds requests"), ("story.txt", "no line"), ("none", "no such file")],
)
def test_the_wrong_file_as_responses(cli, story_file, request_for, name, said):
    request_for(story_file())
    result = cli(*ANNOTATE, "story.txt", "-o", "out.csv", "--llm-responses", name)
    assert result.exit_code == 1 and said in result.stderr


def test_requests_replace_no_other_file(cli, story_file):
    result = cli(*ANNOTATE, story_file().parent, "--llm-requests", "story.txt")
    assert result.exit_code == 1 and Path("story.txt").read_text("utf-8") == story()


def test_one_batch_holds_referents_and_drafts(story_file, request_for, take):
    requests = request_for(story_file(), "--translator", "llm")
    result = take(map(response_line, requests), "story.txt", "--translator", "llm")
    assert "answered 2 of 2 points" in result.stderr and "drafted 4 of 4" in result.stderr


def test_drafts_in_one_language_are_not_taken_for_another(story_file, request_for, take):
    requests = request_for(story_file(), "--translator", "llm", "--language", "de")
    result = take(map(response_line, requests), "story.txt", "--translator", "llm")
    assert result.exit_code == 1 and "other options" in result.stderr


def test_batch_files_in_the_corpus_folder_are_no_transcripts(story_file, request_for, take):
    story_file()
    result = take(map(response_line, request_for(".")), ".", output="out")
    assert result.exit_code == 0 and "answered 2 of 2" in result.stderr


def test_requests_hold_the_corrections_in_an_earlier_output(cli, story_file, request_for):
    cli("annotate", story_file(), "-o", "out.csv", "--convention", "asl")
    correct("out.csv", 7, "my aunt")
    before = Path("out.csv").read_bytes()
    (request,) = request_for("story.txt", "-o", "out.csv")
    assert '8 refers to "my aunt".' in text_of(request["body"])
    assert Path("out.csv").read_bytes() == before


def test_the_windows_of_all_files_are_asked_at_once(cli, fake, story_file):
    both = threading.Barrier(2, timeout=20)
    fake.reply = lambda body: (both.wait(), fake.well(body))[1]
    story_file(1, "corpus/a.txt"), story_file(2, "corpus/b.txt")
    result = cli(*ANNOTATE, "corpus", "-o", "out", "--to", "csv", "--llm", fake.url)
    assert result.stderr.count("Sending glosses") == 1 and len(fake.bodies) == 2
    assert referents("out/b.csv") == ["DOG", "fs-ANN"] * 2


def test_a_file_with_gaps_is_not_finished(cli, fake, story_file):
    command = (*ANNOTATE, story_file(1, "corpus/a.txt").parent, "-o", "out", "--llm", fake.url)
    fake.say("Sorry.")
    assert "answered 0 of 2" in cli(*command).stderr
    fake.reply = fake.well
    assert "answered 2 of 2" in cli(*command).stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("annotate story.txt -o a.csv --resolver llm", "There is no default"),
        ("annotate story.txt -o a.csv --translator llm", "There is no default"),
        ("serve a.signloci story.txt --resolver llm", "There is no default"),
        ("translate story.txt --model llm", "There is no default"),
        ("annotate story.txt -o a.csv --llm URL", "needs --resolver llm or --translator llm"),
        ("annotate story.txt --llm-requests r", "needs --resolver llm or --translator llm"),
        ("annotate story.txt --resolver llm --llm URL", "-o"),
        ("annotate story.txt -o a.csv --resolver llm --llm URL --llm-responses r", "either"),
        ("translate story.txt --rules lse --llm URL", "needs --model llm"),
    ],
)
def test_nothing_is_sent_unless_asked(cli, fake, story_file, monkeypatch, arguments, said):
    story_file()
    monkeypatch.setenv("OPENAI_BASE_URL", fake.url)
    result = cli(*arguments.replace("URL", fake.url).split())
    assert result.exit_code == 2 and said in result.stderr and not fake.bodies

"""signloci's own share of asking a language model: writing requests, and taking responses."""

import json

from harness import Case, command


def respond(requests, responses):
    """Well-formed answers that put every point in one unnamed entity."""
    with responses.open("w", encoding="utf-8") as stream:
        for request in map(json.loads, requests.read_bytes().splitlines()):
            text = request["body"]["messages"][-1]["content"]
            points = [
                {"id": int(number), "entity": "it", "function": "pronoun"}
                for number in text.rpartition("\n")[2].split()
            ]
            answer = {"entities": [{"name": "it", "named_by": []}], "points": points}
            body = {"choices": [{"message": {"content": json.dumps(answer)}}]}
            line = {"custom_id": request["custom_id"], "response": {"body": body}}
            print(json.dumps(line), file=stream)


def cases(data, scratch):
    requests, responses = scratch / "requests.jsonl", scratch / "responses.jsonl"
    transcripts = sorted((data / "sslc-all").glob("*.eaf*"))
    for count in 8, 80:
        size = f"{count} Swedish transcripts"
        annotate = "annotate", *transcripts[:count], "--jobs", 1
        output = "-o", scratch / f"{count}.conll"
        write = command(*annotate, "--resolver", "llm", "--llm-requests", requests)
        yield Case("`--llm-requests`", "command", size, write)

        write()
        respond(requests, responses)
        take = command(*annotate, *output, "--resolver", "llm", "--llm-responses", responses)
        offline = command(*annotate, *output)
        yield Case("`--llm-responses`", "command", size, take, "the tracker alone", offline)

    split = data / "isignos"
    examples = split / "eslse_train_gloss.txt", split / "eslse_train_es.txt"
    translate = "translate", split / "eslse_dev_gloss.txt", "--model", "llm"
    write = command(*translate, "--examples", *examples, "--llm-requests", requests)
    yield Case("`translate --llm-requests`", "command", "iSignos dev", write)

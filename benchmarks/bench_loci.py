"""The locus tracker, on a real transcript with its translations and pose, and on many copies."""

from functools import partial

from harness import Case, command
from msgspec.structs import replace

from signloci import coref, pipeline, tagging


def repeated(document, times):
    utterances = [
        replace(utterance, signs=[replace(sign) for sign in utterance.signs])
        for _ in range(times)
        for utterance in document.utterances
    ]
    return replace(document, utterances=utterances)


def cases(data, scratch):
    transcript = pipeline.read(data / "dgs-corpus" / "1413703.eaf")
    tagging.tag(transcript)
    for times in (1, 10, 100):
        document = repeated(transcript, times)
        signs = len(document.signs)
        run = partial(coref.resolve, document)
        yield Case("the locus tracker", "library", f"{signs:,} signs", run, units=signs)
    run = command("reproduce", "coref", "--data", data)
    yield Case("reproduce coref", "command", "all sections", run)

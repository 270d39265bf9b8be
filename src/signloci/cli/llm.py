"""The options by which `annotate`, `serve` and `translate` ask a language model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.dev_files import SeveralDevFiles
from signloci.cli.shared import PATH, note, progress, stacked
from signloci.support.progress import Report

if TYPE_CHECKING:
    from signloci.llm import Requests, Source
    from signloci.translation.llm import Translator

LLM = "llm"

asking_options = stacked(
    click.option(
        "--llm",
        metavar="URL",
        help="Send the transcript to the language model at this address, such as "
        "http://localhost:8080/v1. A key is read from SIGNLOCI_LLM_KEY.",
    ),
    click.option("--llm-model", metavar="NAME", help="Its name, if the server offers several."),
    click.option(
        "--llm-context",
        type=click.IntRange(256),
        metavar="TOKENS",
        help="The most that it takes. Left out, windows shrink when the server complains.",
    ),
    click.option(
        "--llm-jobs", type=click.IntRange(1, 256), metavar="N", help="Requests at once [4]."
    ),
    click.option(
        "--llm-timeout",
        type=click.FloatRange(0, 86_400, min_open=True),
        metavar="SECONDS",
        help="How long to wait for one answer [900].",
    ),
    click.option(
        "--examples",
        type=PATH,
        multiple=True,
        metavar="DATA",
        help="Glosses with translations, of which a language model is shown the nearest.",
    ),
    click.option(
        "--language", metavar="CODE", help="Of a language model's drafts, such as es or en."
    ),
    click.option(
        "--llm-responses",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="Take the answers from the output of a batch.",
    ),
)
requests_option = click.option(
    "--llm-requests",
    type=PATH,
    metavar="FILE",
    help="Only write the requests, as an OpenAI batch file. Nothing is sent.",
)

_ASKING = ("llm", "llm_model", "llm_context", "llm_jobs", "llm_timeout")
_BATCH = ("llm_requests", "llm_responses")
_TRANSLATING = ("examples", "language")


class SeveralExamples(SeveralDevFiles):
    """Reads `FILE --examples glosses.txt text.txt` as it is meant."""

    option = "--examples"


class Choices:
    """What the options say. They are taken out of a command's `options`."""

    def __init__(self, options: dict[str, Any], *, resolves: bool, translates: bool) -> None:
        names = (*_ASKING, *_BATCH, *_TRANSLATING)
        writes_requests = "llm_requests" in options
        self._given = {name: value for name in names if (value := options.pop(name, None))}
        for name in self._given:
            if not (translates or (resolves and name not in _TRANSLATING)):
                raise click.UsageError(f"--{name.replace('_', '-')} needs {_needed_for(name)}.")
        self.requests_file: Path | None = self._given.get("llm_requests")
        self.source = self._source(writes_requests) if resolves or translates else None

    def translator(self, direction: str, convention: str | None) -> "Translator":
        from signloci import pairs
        from signloci.translation.llm import Translator

        assert self.source is not None
        corpus = pairs.Corpus([], convention or "", self._given.get("language", "").lower())
        if examples := self._given.get("examples"):
            corpus = pairs.read(examples, corpus.language, convention=convention)
        return Translator(
            self.source,
            direction,
            examples=corpus.examples,
            participants=corpus.participants,
            language=corpus.language,
            convention="" if corpus.convention == "plain" and not convention else corpus.convention,
        )

    @contextmanager
    def progress(self) -> Iterator[Report]:
        """With a bar for the requests too."""
        from signloci.llm import Server

        with progress() as report:
            if isinstance(self.source, Server):
                self.source.report = report
            yield report

    def finish(self) -> None:
        """Write the requests, or say what was wrong with the responses."""
        from signloci.llm import Requests, Responses

        if isinstance(self.source, Requests) and self.requests_file:
            self._write(self.source, self.requests_file)
        elif isinstance(self.source, Responses):
            self.source.refuse_if_unused()
            if self.source.damaged:
                note(f"Lines of the responses that could not be read: {self.source.damaged:,}.")

    def _source(self, writes_requests: bool) -> "Source":
        from signloci import llm

        given = self._given
        model, context = given.get("llm_model", ""), given.get("llm_context")
        if "llm" in given and "llm_responses" in given:
            raise click.UsageError("Give either --llm or --llm-responses.")
        responses = llm.Responses(*given.get("llm_responses", ()))
        if self.requests_file:
            return llm.Requests(model, context=context, earlier=responses)
        if "llm_responses" in given:
            return responses
        if "llm" not in given:
            by_files = " Or write a batch file with --llm-requests FILE." if writes_requests else ""
            raise click.UsageError(
                "Say where the language model is: --llm URL, such as http://localhost:8080/v1. "
                f"There is no default, because transcripts are personal data.{by_files}"
            )
        settings = {"at_once": given.get("llm_jobs"), "timeout": given.get("llm_timeout")}
        chosen = {name: value for name, value in settings.items() if value}
        return llm.Server(given["llm"], model, context=context, tell=note, **chosen)

    def _write(self, requests: "Requests", path: Path) -> None:
        requests.write(path)
        prompts = requests.prompts
        asked = sum(prompt.tokens for prompt in prompts)
        answers = sum(prompt.answer_tokens for prompt in prompts)
        longest = max((prompt.tokens + prompt.answer_tokens for prompt in prompts), default=0)
        note(
            f"Wrote {path}: {len(prompts):,} request{'s' * (len(prompts) != 1)}, roughly "
            f"{round(asked, -2):,} tokens, and {round(answers, -2):,} more in the answers. "
            f"The longest needs a context of about {round(longest, -2):,}."
        )
        if prompts and "llm_model" not in self._given:
            note("They name no model. A hosted service needs one: add --llm-model NAME.")


def models(options: dict[str, Any]) -> tuple[dict[str, Any], Choices]:
    """The keyword arguments of `pipeline.annotate`, taken out of a command's `options`."""
    resolver, tagger, translator = map(options.pop, ("resolver", "tagger", "translator"))
    choices = Choices(options, resolves=resolver == LLM, translates=translator == LLM)
    if resolver == LLM and choices.source:
        from signloci.coref.llm import Resolver

        resolver = Resolver(choices.source)
    if translator == LLM:
        translator = choices.translator("gloss2text", options.get("convention"))
    elif translator:
        translator = Path(translator)
    return {"resolver": resolver, "tagger": tagger, "translator": translator}, choices


def note_totals(resolver: object, translator: object) -> None:
    """What the language model did in all, where it read several documents."""
    from signloci.coref import llm as resolving
    from signloci.translation import llm as translating

    if isinstance(resolver, resolving.Resolver) and len(resolver.tallies) > 1:
        note(f"In all: {resolving.summary(resolver.tallies.values())}")
    if isinstance(translator, translating.Translator) and len(translator.tallies) > 1:
        note(f"In all: {translating.summary(translator.tallies.values(), 'utterances')}")


def translate(
    choices: Choices, lines: Sequence[str], direction: str, convention: str | None
) -> list[str]:
    """The lines to print: none, if only the requests are written."""
    from signloci.formats.tokens import with_tag_marks
    from signloci.translation.llm import Tally, summary

    translator = choices.translator(direction, convention)
    with choices.progress():
        drafts = translator.drafts(with_tag_marks(lines))
    choices.finish()
    if choices.requests_file:
        return []
    for number, draft in enumerate(drafts, 1):
        if draft.warning:
            note(f"line {number}: {draft.warning}")
    note(summary([Tally.of(drafts)]))
    return [draft.text for draft in drafts]


def _needed_for(option: str) -> str:
    if click.get_current_context().command.name == "translate":
        return "--model llm"
    return "--translator llm" if option in _TRANSLATING else "--resolver llm or --translator llm"

"""A resolver that has a language model read the story, with the locus tracker beside it.

`windows` cuts the transcript up, and `prompt` writes each piece out. `answers` checks what comes
back, `joining` makes one set of entities of it, and `combining` sets those beside the tracker's.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from signloci.coref import loci
from signloci.coref.llm import answers, prompt
from signloci.coref.llm.combining import Combination
from signloci.coref.llm.joining import join
from signloci.coref.llm.windows import Windows
from signloci.coref.resolution import Resolution
from signloci.document import Document
from signloci.llm import Source, asking
from signloci.llm.chat import Reply

_NOTE = "The language model answered"


class Tally(NamedTuple):
    """Of points."""

    answered: int
    agreed: int  # with the tracker
    failures: list[Reply]  # one for each point that keeps the tracker's answer


class Resolver:
    """`tracker` gives the second opinion, and the answer wherever `source` gives no usable one."""

    def __init__(
        self, source: Source, tracker: Callable[[Document], Resolution] = loci.resolve
    ) -> None:
        self._source, self._tracker = source, tracker
        self.tallies: dict[tuple[str, str], Tally] = {}  # by a document's path and name

    def __call__(self, document: Document) -> Resolution:
        """It also says in `document.notes` how many points were answered."""
        windows = Windows(document)
        writer = prompt.Writer(document, windows)
        replies = asking.ask(self._source, windows.spans(), writer.prompt, windows.halves)
        by_window = []
        failure_of: dict[int, Reply] = {}
        for span, reply in replies:
            window = windows.around(span)
            citable = writer.citable(window)
            by_window.append(answers.read(reply.answer, window, citable, writer.signers))
            failure_of |= dict.fromkeys(window.own, asking.as_failure(reply))
        verdicts = join(by_window, document.signs)

        combination = Combination(document, self._tracker(document), verdicts)
        resolution = combination.resolution()
        if verdicts:
            resolution.author = asking.author((r.model for _, r in replies), prompt.VERSION)

        failures = [reply for place, reply in failure_of.items() if place not in verdicts]
        document.notes = [note for note in document.notes if not note.startswith(_NOTE)]
        if replies:
            tally = Tally(len(verdicts), combination.agreed, failures)
            self.tallies[document.path, document.name] = tally
            document.notes.append(summary([tally]))
        return resolution


def summary(tallies: Collection[Tally]) -> str:
    answered = sum(each.answered for each in tallies)
    agreed = sum(each.agreed for each in tallies)
    failures = [reply for each in tallies for reply in each.failures]
    text = f"{_NOTE} {answered:,} of {answered + len(failures):,} points"
    text += f", and agrees with the tracker on {agreed:,}." if answered else "."
    if failures:
        keep = "keeps" if len(failures) == 1 else "keep"
        text += f" {len(failures):,} {keep} the tracker's answer ({asking.describe(failures)})."
    return text

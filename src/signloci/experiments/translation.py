"""Table 2 of McGill et al., which translates iSignos with LSTMs, and our default beside it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from signloci import pairs, pipeline, tagging, translation
from signloci.corpus import datasets
from signloci.document import Document
from signloci.metrics.translation import Score, Side, compare, score
from signloci.support import files
from signloci.support.progress import Report
from signloci.translation import Direction, Example, Sentence, Settings
from signloci.translation.examples import examples_of

T2G, G2T = Direction.TEXT2GLOSS, Direction.GLOSS2TEXT
METRICS = ("bleu", "chrf", "meteor", "rouge_l")
_SIDES: dict[Direction, Side] = {T2G: "gloss", G2T: "text"}  # that is translated into
SEEDS = 3  # over which the default translator's figures are averaged


class Row(NamedTuple):
    direction: Direction
    tags: str  # "given" in the data, or "predicted" by the paper's tagger
    features: str
    pretrained: bool


# For each use of tags: the METRICS without pretraining, then with it, out of 100.
_PUBLISHED = {
    (T2G, "given", "none"): ((10.10, 26.0, 14.0, 20.0), (11.77, 31.7, 18.3, 26.9)),
    (T2G, "given", "concat"): ((10.66, 26.7, 14.4, 20.8), (12.14, 28.2, 15.8, 22.8)),
    (T2G, "given", "sum"): ((10.19, 26.0, 14.0, 19.8), (11.81, 31.5, 18.2, 26.3)),
    (T2G, "given", "mlp"): ((10.07, 26.5, 13.9, 19.8), (10.47, 30.7, 17.9, 27.4)),
    (G2T, "given", "none"): ((5.88, 22.5, 17.6, 21.1), (9.03, 26.6, 21.5, 24.4)),
    (G2T, "given", "concat"): ((6.87, 22.9, 17.6, 20.7), (9.91, 26.6, 21.7, 24.7)),
    (G2T, "given", "sum"): ((2.88, 16.3, 11.3, 14.9), (6.93, 24.3, 19.3, 22.1)),
    (G2T, "given", "mlp"): ((3.56, 17.8, 13.3, 17.0), (6.89, 24.5, 20.2, 23.3)),
    (G2T, "predicted", "concat"): ((6.93, 22.5, 17.1, 20.0), (10.22, 26.3, 21.4, 24.4)),
    (G2T, "predicted", "sum"): ((1.87, 15.5, 10.2, 13.7), (7.39, 22.5, 17.0, 19.2)),
    (G2T, "predicted", "mlp"): ((3.77, 18.3, 14.0, 17.5), (5.64, 23.4, 18.5, 21.2)),
}
TABLE_2 = {
    Row(*use, pretrained): dict(zip(METRICS, figures[pretrained], strict=True))
    for use, figures in _PUBLISHED.items()
    for pretrained in (False, True)
}


def best_published(direction: Direction) -> dict[str, float]:
    """The highest figure of each metric, whichever row has it."""
    rows = [figures for row, figures in TABLE_2.items() if row.direction is direction]
    return {name: max(figures[name] for figures in rows) for name in METRICS}


class Budget(Struct, frozen=True):
    size: int
    epochs: int
    pairs: int | None = None  # of each file, where not all are used
    seed: int = 1


FULL = Budget(size=192, epochs=25)  # the paper gives no sizes; these let one core finish in minutes
QUICK = Budget(size=16, epochs=1, pairs=40)


class Result(NamedTuple):
    row: Row
    scores: dict[str, Score]  # with a paired test against the same model without tags


class DefaultResult(NamedTuple):
    direction: Direction
    seeds: list[dict[str, float]]  # the METRICS, and for glosses BLEU on whole glosses too

    @property
    def means(self) -> dict[str, float]:
        return {name: mean(each[name] for each in self.seeds) for name in self.seeds[0]}


class Experiment:
    """Each finished row is kept in `folder`, and an unfinished one resumes from its last epoch."""

    def __init__(self, data: Path | None, folder: Path, budget: Budget, report: Report) -> None:
        self._data, self._budget, self._report = data, budget, report
        self._isignos = datasets.require("isignos", *_names("train"), *_names("dev"), data=data)
        has_test = all((self._isignos / name).exists() for name in _names("test"))
        self.split = "test" if has_test else "dev"
        parts = (self.split, budget.size, budget.epochs, budget.pairs or "all", budget.seed)
        self._folder = folder / "-".join(map(str, parts))
        train, dev = self._examples("train"), self._examples("dev")
        if self.split == "test":
            self._train, self._choose_on, self._scored = train, dev, self._examples("test")
        else:  # dev is to be scored, so every tenth block of training pairs chooses the checkpoint
            self._train = [each for place, each in enumerate(train) if place // 20 % 10 != 1]
            self._choose_on = [each for place, each in enumerate(train) if place // 20 % 10 == 1]
            self._scored = dev

    def run_default(self, direction: Direction) -> DefaultResult:
        """The default translator learns from the training split alone, and uses no tags."""
        gold, results = self._references(direction), []
        for seed in range(self._budget.seed, self._budget.seed + SEEDS):
            lines = self._default_output(direction, seed)
            scores = score(gold, lines, side=_SIDES[direction], tokenize="intl", resamples=0)
            results.append({name: scores[name].score for name in METRICS})
            if direction is T2G:
                whole = score(gold, lines, side="gloss", resamples=0)
                results[-1]["bleu_whole_glosses"] = whole["bleu"].score
        return DefaultResult(direction, results)

    def run_lstms(self, directions: Sequence[Direction]) -> Iterator[Result]:
        rows = [row for row in TABLE_2 if row.direction in directions]
        for done, row in enumerate(rows):
            self._report("Rows", done, len(rows))
            untagged = Row(row.direction, "given", "none", row.pretrained)
            outputs = [self._output(each) for each in dict.fromkeys((untagged, row))]
            gold = self._references(row.direction)
            yield Result(
                row, compare(gold, outputs, side=_SIDES[row.direction], tokenize="intl")[-1]
            )

    def _default_output(self, direction: Direction, seed: int) -> list[str]:
        path = self._folder / f"{direction}-default-{seed}.txt"
        if not path.exists():
            corpus = pairs.read([self._plain("train", side) for side in _SIDES.values()])
            settings = Settings(direction=direction, convention="lse", language="es", seed=seed)
            examples = corpus.examples[: self._budget.pairs]
            translator = translation.train(examples, settings, report=self._report)
            sources = files.read_lines(
                self._plain(self.split, "text" if direction is T2G else "gloss")
            )
            _write(path, translator.translate(sources[: len(self._scored)]))
        return files.read_lines(path)

    def _output(self, row: Row) -> list[str]:
        if not self._path(row).exists():
            self._train_and_translate(row)
        return files.read_lines(self._path(row))

    def _train_and_translate(self, row: Row) -> None:
        """One model serves the rows with given and with predicted tags."""
        rows = [each for each in TABLE_2 if each._replace(tags=row.tags) == row]
        checkpoint = self._path(rows[0]).with_suffix(".checkpoint")
        settings = Settings(
            direction=row.direction,
            convention="lse",
            features=row.features,
            size=self._budget.size,
            epochs=self._budget.epochs,
            seed=self._budget.seed,
            checkpoint=checkpoint,
        )
        silver = self._silver if row.pretrained else ()
        translator = translation.train(
            self._train, settings, "lstm", dev=self._choose_on, silver=silver, report=self._report
        )
        for each in rows:
            _write(self._path(each), translator.translate_sentences(self._sources(each)))
        checkpoint.unlink()

    def _sources(self, row: Row) -> list[Sentence]:
        if row.direction is T2G:
            return [each.text for each in self._scored]
        return (
            self._predicted if row.tags == "predicted" else [each.glosses for each in self._scored]
        )

    def _references(self, direction: Direction) -> list[str]:
        return files.read_lines(self._plain(self.split, _SIDES[direction]))[: len(self._scored)]

    def _plain(self, split: str, side: Side) -> Path:
        name = f"eslse_{split}_{'gloss' if side == 'gloss' else 'es'}.txt"
        return datasets.require("isignos", name, data=self._data) / name

    @cached_property
    def _predicted(self) -> list[Sentence]:
        documents = pipeline.read_all(
            self._isignos / _names("train")[0], convention="lse", pose=False
        )
        documents = [self._cut(document) for document in documents]
        epochs = None if self._budget.pairs is None else 1
        tagger = tagging.train(
            documents, "neural", epochs=epochs, seed=self._budget.seed, report=self._report
        )
        lines = [each.glosses.tokens for each in self._scored]
        return list(map(Sentence, lines, map(tuple, tagging.tag_lines(lines, tagger))))

    @cached_property
    def _silver(self) -> list[Example]:
        name = "ancora.conllu.gz"
        path = datasets.require("spanish", name, data=self._data) / name
        return pairs.silver([path], "lse")[: self._budget.pairs]

    def _examples(self, split: str) -> list[Example]:
        documents = pipeline.read_pairs(
            [self._isignos / name for name in _names(split)], convention="lse"
        )
        return examples_of(documents, "es")[: self._budget.pairs]

    def _cut(self, document: Document) -> Document:
        return replace(document, utterances=document.utterances[: self._budget.pairs])

    def _path(self, row: Row) -> Path:
        stem = "-".join(
            (row.direction, row.tags, row.features, "silver" if row.pretrained else "plain")
        )
        return self._folder / f"{stem}.txt"


def _write(path: Path, lines: Sequence[str]) -> None:
    files.write_chunks(path, (f"{line}\n".encode() for line in lines))


def _names(split: str) -> tuple[str, str]:
    return f"eslse_{split}_gloss_pos_tagged.txt", f"eslse_{split}_es_pos_tagged.txt"

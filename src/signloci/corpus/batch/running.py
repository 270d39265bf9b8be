"""Running a job over its inputs. One bad input is reported, and the rest go on."""

import gc
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from signloci import formats, pipeline
from signloci.corpus.batch.job import Job, Outcome
from signloci.corpus.batch.ledger import Ledger
from signloci.corpus.batch.planning import distinct_names, find_inputs, plan
from signloci.document import Document, Layer
from signloci.pipeline.earlier import EarlierOutput
from signloci.support.errors import SignlociError
from signloci.support.progress import Report

_Result = TypeVar("_Result")


def run(
    job: Job,
    inputs: Sequence[Path],
    output: Path,
    *,
    to: str | None = None,
    workers: int | None = None,
    report: Report,
    tell: Callable[[Outcome], None],
) -> None:
    """Write the file `output` or, given a format `to`, a file for each input in that folder.

    `tell` is called as each input is done with.
    """
    job.check()
    if job.llm:
        _refuse_other_answers(job, inputs, output)
    if to:
        _into_folder(job, plan(inputs, output, to), output, workers, report, tell)
        return
    name, sources = pipeline.output_format(output), distinct_names(inputs, output)
    if len(sources) == 1:
        tell(job.run(next(iter(sources)), output, report))
    elif name in formats.FORMATS and not formats.FORMATS[name].holds_many:
        raise SignlociError(
            f"{len(sources)} inputs cannot be written as one .{name} file.",
            f"Give -o a folder, and add --to {name}.",
            path=output,
        )
    else:
        _into_one_file(job, sources, output, workers, report, tell)


def rehearse(
    job: Job, inputs: Sequence[Path], output: Path | None, to: str | None
) -> list[Outcome]:
    """Run the models and write nothing. The corrections in an earlier `output` are used."""
    job.check()
    if output and to:
        targets = plan(inputs, output, to)
        tasks = [(job, path, "", job.earlier_output(targets[path], path)) for path in targets]
    elif output and len(sources := distinct_names(inputs, output)) > 1:
        tasks = _tasks_for_one_file(job, sources, job.earlier_output(output))
    else:
        tasks = [
            (job, path, "", job.earlier_output(output or path, path))
            for path in find_inputs(inputs, output)
        ]
    return [_to_documents(*task)[0] for task in tasks]


def _refuse_other_answers(job: Job, inputs: Sequence[Path], output: Path) -> None:
    """Before anything is written, see that some answer in a batch's output is about some input."""
    from signloci.llm import Responses

    if not isinstance(job.llm, Responses):
        return
    sources = find_inputs(inputs, output, tell=lambda _: None)
    for source in sources:
        outcome, _ = _to_documents(job, source, "", EarlierOutput(source, []))
        if job.llm.is_used or (outcome.error and len(sources) == 1):
            return
    job.llm.refuse_if_unused()


def _into_folder(
    job: Job,
    targets: dict[Path, Path],
    folder: Path,
    workers: int | None,
    report: Report,
    tell: Callable[[Outcome], None],
) -> None:
    by_place = {source.resolve(): source for source in targets}
    for source, target in targets.items():
        other = by_place.get(target.resolve())
        if other and (other != source or not job.overwrite):
            pipeline.refuse_to_overwrite(other, target)
    ledger, tasks = Ledger(folder, job), []
    for source, target in targets.items():
        # A language model's answers may have gaps, and those that it gave are cached.
        if not job.llm and ledger.is_finished(source, target):
            tell(Outcome(source, target, skipped=True))
        else:
            tasks.append((job, source, target))
    for outcome in _side_by_side(job, _to_file, tasks, workers, report):
        if not (outcome.error or job.llm):
            ledger.add(outcome.source, outcome.target)
        tell(outcome)


def _into_one_file(
    job: Job,
    sources: dict[Path, str],
    target: Path,
    workers: int | None,
    report: Report,
    tell: Callable[[Outcome], None],
) -> None:
    for source in () if job.overwrite else sources:
        pipeline.refuse_to_overwrite(source, target)
    earlier = job.earlier_output(target)
    tasks = _tasks_for_one_file(job, sources, earlier)
    merged: list[str] = []

    def documents() -> Iterator[Document]:
        failed = 0
        for outcome, finished in _side_by_side(job, _to_documents, tasks, workers, report):
            tell(outcome)
            failed += bool(outcome.error)
            merged.extend(outcome.merged)
            yield from finished
        if failed == len(tasks):
            raise SignlociError("not written, because no input could be read.", path=target)

    if backup := job.write(documents(), earlier, merged):
        whole = Outcome(target, target)
        whole.note_backup(backup)
        tell(whole)


def _tasks_for_one_file(
    job: Job, sources: dict[Path, str], earlier: EarlierOutput
) -> list[tuple[Job, Path, str, EarlierOutput]]:
    """Each input gets its own earlier document, or else those that are named after no input."""
    names = set(sources.values())
    by_name = {old.name: [old] for old in earlier.documents}
    others = [old for old in earlier.documents if old.name not in names]
    return [
        (job, source, name, EarlierOutput(earlier.path, by_name.get(name, others)))
        for source, name in sources.items()
    ]


def _to_file(job: Job, source: Path, target: Path) -> Outcome:
    try:
        return job.run(source, target)
    except SignlociError as error:
        return _failed(source, target, error)


def _to_documents(
    job: Job, source: Path, name: str, earlier: EarlierOutput
) -> tuple[Outcome, list[Document]]:
    try:
        outcome, documents = job.process(source, earlier, name=name)
    except SignlociError as error:
        return _failed(source, earlier.path, error), []
    if formats.format_of(earlier.path) != "html":  # spare the way back between processes
        for document in documents:
            document.pose, document.shown = {}, None
            # The signs show the models' values, and the writer asks only whose they are.
            document.layers = [
                each
                if each.is_checked
                else Layer(each.author, {field: {} for field in each.columns})
                for each in document.layers
            ]
            document.source = None if isinstance(document.source, bytes) else document.source
    return outcome, documents


def _failed(source: Path, target: Path, error: SignlociError) -> Outcome:
    from signloci.llm import ServerError

    if isinstance(error, ServerError):
        raise error
    error.path = error.path or source
    return Outcome(source, target, error=str(error))


def _side_by_side(
    job: Job,
    work: Callable[..., _Result],
    tasks: Sequence[tuple[Any, ...]],
    workers: int | None,
    report: Report,
) -> Iterator[_Result]:
    """Files that ask a language model share it. They wait for it in threads of this process."""
    if job.llm is None:
        return in_parallel(work, tasks, workers, report)
    from signloci.llm import Server

    threads = job.llm.at_once if isinstance(job.llm, Server) else 1
    return in_parallel(work, tasks, threads, report, prefer="threads")


def in_parallel(
    work: Callable[..., _Result],
    tasks: Sequence[tuple[Any, ...]],
    workers: int | None,
    report: Report,
    prefer: Literal["processes", "threads"] = "processes",
) -> Iterator[_Result]:
    """Results in order, with few waiting at once, so that memory stays flat."""
    report("Files", 0, len(tasks))
    if workers == 1 or len(tasks) < 2:  # joblib takes a tenth of a second to import
        results: Iterator[_Result] = (work(*task) for task in tasks)
    else:
        results = _with_joblib(work, tasks, workers, prefer)
    for done, result in enumerate(results, 1):
        report("Files", done, len(tasks))
        yield result


def _with_joblib(
    work: Callable[..., _Result], tasks: Sequence[tuple[Any, ...]], workers: int | None, prefer: str
) -> Iterator[_Result]:
    from joblib import Parallel, cpu_count, delayed

    count, pace = min(workers or cpu_count(), len(tasks)), gc.get_threshold()
    with Parallel(count, prefer=prefer, return_as="generator", batch_size=1) as parallel:
        # joblib runs ahead of a slow reader without limit, so it gets a round at a time.
        for start in range(0, len(tasks), size := 16 * count):
            this_round = tasks[start : start + size]
            yield from parallel(delayed(_paced)(pace, work, task) for task in this_round)


def _paced(pace: tuple[int, ...], work: Callable[..., _Result], task: tuple[Any, ...]) -> _Result:
    """A worker collects garbage only as often as the process that started it."""
    gc.set_threshold(*pace)
    return work(*task)

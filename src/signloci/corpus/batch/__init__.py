"""Annotating or converting files and whole folders, on all cores."""

from signloci.corpus.batch.job import Job, Outcome
from signloci.corpus.batch.planning import find_inputs, relative_names
from signloci.corpus.batch.running import in_parallel, rehearse, run

__all__ = ["Job", "Outcome", "find_inputs", "in_parallel", "rehearse", "relative_names", "run"]

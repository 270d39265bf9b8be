"""The corpus query language of CWB and Sketch Engine, compiled to Polars.

patterns    what a query is made of
syntax      from its text to a Query, with errors that give the place
conditions  which signs pass a test
shortest    each sign's shortest hit, in time linear in the corpus
labelled    the same where a condition relates two signs
"""

from collections.abc import Sequence

import polars as pl

from signloci.corpus.query import labelled, shortest
from signloci.corpus.query.conditions import Signs
from signloci.corpus.query.patterns import Query

__all__ = ["Query", "hits", "parse"]


def parse(text: str, known: Sequence[str] | None) -> Query:
    """`known` are the columns of the table, if known."""
    from signloci.corpus.query import syntax  # a count without a query need not wait for lark

    return syntax.parse(text, known)


def hits(query: Query, rows: pl.DataFrame, *, with_labels: bool = False) -> pl.DataFrame:
    """`_first` and `_stop` of each hit, as places in `rows`, and on request each label's place.

    `rows` has the query's columns, with `_sequence` and `_utterance`, each in unbroken runs.
    """
    signs = Signs(rows, query.within_utterance)
    if query.condition or (with_labels and query.labels):
        return labelled.hits(query, signs)
    return shortest.hits(query.pattern, signs)

"""What each pointing sign refers to: the paper's multigraph, and the locus tracker."""

from os import PathLike
from pathlib import Path

from signloci.coref import constraints
from signloci.document import Document
from signloci.support.errors import SignlociError

RESOLVERS = ("loci", "paper")


def resolve(document: Document, resolver: str | PathLike[str] = "loci") -> None:
    """Fill in the chain, referent, function and link of signs. A person's labels stay as they are.

    `resolver` is one of RESOLVERS, or the path of a model from `signloci train resolver`.
    """
    if resolver == "paper":
        from signloci.coref import multigraph

        constraints.apply(document, multigraph.resolve(document))
    elif resolver == "loci" or Path(resolver).exists():
        from signloci.coref.loci import resolve as track_loci

        constraints.apply(
            document, track_loci(document, None if resolver == "loci" else Path(resolver))
        )
    else:
        raise SignlociError(
            f"there is no resolver or model file called {str(resolver)!r}.",
            f"Choose {' or '.join(RESOLVERS)}, or a file from `signloci train resolver`.",
        )

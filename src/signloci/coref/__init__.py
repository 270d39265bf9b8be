"""What each pointing sign refers to: the paper's multigraph, and the locus tracker."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from signloci.coref import constraints
from signloci.coref.resolution import Resolution
from signloci.document import Document, Layer, stages
from signloci.support.errors import SignlociError

RESOLVERS = ("loci", "paper")

Resolver = Callable[[Document], Resolution]
Choice = Resolver | str | PathLike[str]
"""A resolver, one of RESOLVERS, or the path of a model from `signloci train resolver`."""

NAMES = stages.Stage("name", constraints.names_layer, gives=(), needs=("chain",))
"""In place of a resolver: it only names the chains that people made."""


def resolve(document: Document, resolver: Choice = "loci") -> None:
    """Fill in the chain, referent, function and link of signs. A person's labels stay."""
    stages.run(document, stage(resolver))


def stage(resolver: Choice = "loci", *, retag: bool = True) -> stages.Stage:
    """With `retag`, the tag of a point follows its function."""
    find = resolver if callable(resolver) else _named(resolver)

    def label(document: Document) -> Layer:
        layer = constraints.layer_of(document, find(document))
        return layer if retag else layer.without(["upos"])

    return stages.Stage("resolve", label, constraints.GIVES, needs=("upos",))


def _named(resolver: str | PathLike[str]) -> Resolver:
    if resolver == "paper":
        from signloci.coref import multigraph

        return multigraph.resolve
    if resolver == "loci" or Path(resolver).exists():
        from signloci.coref import loci

        path = None if resolver == "loci" else Path(resolver)
        return lambda document: loci.resolve(document, path)
    raise SignlociError(
        f"there is no resolver or model file called {str(resolver)!r}.",
        f"Choose {' or '.join(RESOLVERS)}, or a file from `signloci train resolver`.",
    )

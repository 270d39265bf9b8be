"""Model files of version 1, whose weights belong to features that no longer exist."""

from collections.abc import Mapping

from signloci.translation.phrases import engine, training


def upgrade(parts: Mapping[str, bytes]) -> engine.PhraseEngine:
    """The pairs, their links and the language models are kept, and the weights are tuned anew."""
    upgraded = engine.read(parts)
    training.tune(upgraded, seed=1)
    return upgraded

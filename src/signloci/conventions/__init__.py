"""What a gloss or a tier name means in a corpus: one engine, and one TOML file a corpus."""

from signloci.conventions.catalogue import NAMES, load, of
from signloci.conventions.engine import Convention, TierRole
from signloci.conventions.recognition import by_tiers, recognise

__all__ = ["NAMES", "Convention", "TierRole", "by_tiers", "load", "of", "recognise"]

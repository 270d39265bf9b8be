"""What a gloss or a tier name means in a corpus: one engine, and one TOML file a corpus."""

from signloci.conventions.catalogue import NAMES, load, not_named, of, required_by
from signloci.conventions.engine import Convention
from signloci.conventions.glosses import check_points
from signloci.conventions.recognition import by_tiers, recognise
from signloci.conventions.tiers import TierRole, hands_of

__all__ = [
    "NAMES",
    "Convention",
    "TierRole",
    "by_tiers",
    "check_points",
    "hands_of",
    "load",
    "not_named",
    "of",
    "recognise",
    "required_by",
]

"""The tiers of one file while their roles are being found, with the reason for each."""

from collections.abc import Iterator
from functools import cached_property

from signloci import conventions
from signloci.conventions import Convention
from signloci.formats import evidence
from signloci.formats.elan.eaf import MAX_TIER_DEPTH, Eaf, Tier
from signloci.formats.elan.record import Record, is_ours
from signloci.formats.elan.roles import Role
from signloci.formats.options import ReadOptions
from signloci.formats.tiers import TierError, TierInfo


class TierSurvey:
    def __init__(self, eaf: Eaf, options: ReadOptions, record: Record) -> None:
        self.eaf = eaf
        self.options = options
        self.record = record
        self.tiers = [tier for tier in eaf.tiers.values() if not is_ours(tier)]
        self.roles: dict[str, Role] = {}
        self.reasons: dict[str, str] = {}
        self.cutting: list[str] = []  # the tiers whose annotations are the utterances
        self._samples: dict[str, list[str]] = {}

    @cached_property
    def convention(self) -> Convention:
        """The one whose tier names these are. That of the glosses is settled later."""
        if self.options.convention:
            return conventions.load(self.options.convention)
        if self.record.convention in conventions.NAMES:
            return conventions.load(self.record.convention)
        return conventions.by_tiers(tier.name for tier in self.tiers)

    def is_named_by_corpus(self, tier: Tier) -> bool:
        """Whether its name is one corpus's own, and so says for certain whose it is."""
        return self.convention.name != "plain" and bool(self.convention.own_tier(tier.name))

    def give(self, tier: Tier, role: Role, reason: str) -> None:
        self.roles[tier.name], self.reasons[tier.name] = role, reason

    def holding(self, holds: str) -> list[Tier]:
        return [self.eaf.tiers[name] for name, role in self.roles.items() if role.holds == holds]

    def open(self) -> list[Tier]:
        """Those about which nothing is decided yet."""
        return [tier for tier in self.tiers if tier.name not in self.reasons]

    def sample(self, tier: Tier) -> list[str]:
        """Its first values that are not empty."""
        if tier.name not in self._samples:
            self._samples[tier.name] = evidence.sample(self.eaf.values(tier))
        return self._samples[tier.name]

    def ancestors(self, tier: Tier) -> Iterator[Tier]:
        for _ in range(MAX_TIER_DEPTH):
            if (parent := self.eaf.tiers.get(tier.parent)) is None:
                return
            yield (tier := parent)

    def gloss_above(self, tier: Tier) -> Tier | None:
        """The gloss tier whose signs this one describes, if it lies under one."""
        above = (each for each in self.ancestors(tier) if each.name in self.roles)
        return next((each for each in above if self.roles[each.name].holds == "gloss"), None)

    def refusal(self, cause: str, remedy: str) -> TierError:
        tiers = [TierInfo.of(t.name, self.eaf.values(t), t.participant) for t in self.tiers]
        return TierError(cause, remedy, path=self.eaf.path, tiers=tiers)

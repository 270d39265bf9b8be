"""A gloss tier whose annotations are whole utterances gets a tier of signs beside it.

That is what ELAN's own Tier > Tokenize Tier does. Labels need an annotation for each sign.
"""

from collections.abc import Iterator

from signloci.formats import evidence, tokens
from signloci.formats.elan.eaf import Tier
from signloci.formats.elan.record import is_ours
from signloci.formats.elan.roles import Role
from signloci.formats.elan.tier_survey import TierSurvey
from signloci.formats.timed import Span
from signloci.support import limits

_FEWEST_GLOSSES = 4  # below this, `GIVE UP` may be a gloss with a space in it


def split_utterances(survey: TierSurvey) -> bool:
    """Whether the tree has changed."""
    whole = [tier for tier in survey.holding("gloss") if _holds_utterances(survey, tier)]
    if not whole:
        return False
    from signloci.formats.elan.editing import Editor

    editor = Editor(survey.eaf)
    for tier in whole:
        role = survey.roles[tier.name]
        parts = list(_parts(survey.eaf.spans(tier)))
        limits.check_signs(len(parts), survey.eaf.path)
        signs = editor.add_tier(f"{tier.name} (signs)", "signs", participant=tier.participant)
        editor.add_aligned(signs, parts)
        survey.tiers.append(signs)
        survey.give(signs, role, f"it has the signs of {tier.name!r}, one by one")
        is_cut = any(survey.roles[name].signer == role.signer for name in survey.cutting)
        survey.give(tier, Role("utterance", signer=role.signer), "it has several glosses at a time")
        survey.cutting += [] if is_cut or survey.options.utterance else [tier.name]
        survey.eaf.notes.append(
            f"Each annotation on {tier.name!r} has several glosses. They share its time equally."
        )
    editor.finish()
    survey.eaf.forget_times()
    return True


def _holds_utterances(survey: TierSurvey, tier: Tier) -> bool:
    values = survey.sample(tier)
    if 2 * sum(" " in value for value in values) <= len(values):
        return False
    labelled = any(is_ours(each) and each.parent == tier.name for each in survey.eaf.tiers.values())
    count = sum(len(tokens.split(value)) for value in values)
    return not labelled and count >= _FEWEST_GLOSSES and evidence.share_with_several(values) > 0.5


def _parts(spans: list[Span]) -> Iterator[Span]:
    for start, end, text in sorted(spans):
        glosses = tokens.split(text)
        edges = [start + (end - start) * n // max(len(glosses), 1) for n in range(len(glosses) + 1)]
        yield from map(Span, edges, edges[1:], glosses)

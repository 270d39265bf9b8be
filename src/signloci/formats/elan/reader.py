"""From the tiers of an ELAN file to a Document."""

import re
from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath

from signloci.document import Document, Hand, Media, OtherTier, Sign, Signer, Utterance
from signloci.formats import evidence, tiers, timed
from signloci.formats.elan import finding, layout, record, tokenizing
from signloci.formats.elan.eaf import LAST_TREE, Eaf, Tier
from signloci.formats.elan.roles import Role
from signloci.formats.elan.signers import Owners
from signloci.formats.elan.tier_survey import TierSurvey
from signloci.formats.options import ReadOptions
from signloci.formats.timed import Span
from signloci.support import files

_SIGN_FIELDS = {"second_gloss": "second_gloss", "mouthing": "mouthing", "pos": "xpos"}


def read(path: Path, options: ReadOptions) -> list[Document]:
    return parse(files.read_bytes(path), path, options)


def parse(data: bytes, path: Path, options: ReadOptions) -> list[Document]:
    eaf = Eaf(data, path)
    stored = record.read_record(eaf)
    survey = finding.survey_tiers(eaf, options, stored)
    if tokenizing.split_utterances(survey):
        data = eaf.to_bytes()
    roles = survey.roles
    signs = read_signs(eaf, roles)
    if not signs:
        raise survey.refusal(
            f"there are no glosses on {tiers.listed(t.name for t in survey.holding('gloss'))}.",
            f"If they are on other tiers, name those: {tiers.NAME_THE_GLOSSES}.",
        )
    if alike := finding.look_alikes(survey):
        eaf.notes.append(tiers.passed_over("tier", [tier.name for tier in alike]))
    signers = _signers(eaf, roles)
    document = Document(
        name=files.plain_name(path).stem,
        convention=stored.convention,
        language=stored.language,
        signers=signers,
        media=_media(eaf, signers),
        tiers={tier.name: str(roles.get(tier.name, "")) for tier in survey.tiers},
        tier_reasons=survey.reasons,
        other_tiers=_other_tiers(survey),
        source=data,
    )
    asked = {tier.name for _, tier in _asked_for(survey)}.union(survey.cutting)
    document.unread = [tier.name for tier in finding.unread(survey) if tier.name not in asked]
    is_recut = options.utterance or options.pause is not None
    laid_out = [] if is_recut else layout.utterances(eaf, roles, signs)
    document.utterances = laid_out or _by_time(survey, signs)
    document.notes = eaf.notes
    parts = layout.documents(eaf, roles, signs, document)
    eaf.notes = []
    LAST_TREE.keep(data, eaf)
    return parts


def read_signs(eaf: Eaf, roles: dict[str, Role]) -> dict[str, Sign]:
    """By annotation id, with what the corpus's own tiers say about each."""
    signs: dict[str, Sign] = {}
    for name, role in roles.items():
        if role.holds != "gloss":
            continue
        tier = eaf.tiers[name]
        times, signer, hand = eaf.times(tier), role.signer, role.hand
        found = {
            id: Sign(gloss, signer, span[0], span[1], hand, id)
            for id, gloss in zip(eaf.ids(tier), eaf.values(tier), strict=True)
            if (span := times.get(id)) and gloss and not gloss.isspace()
        }
        if not signs.keys().isdisjoint(found):
            raise eaf.damaged("an annotation has the same id as one on another tier", name)
        signs |= found
    for name, role in roles.items():
        if role.holds in _SIGN_FIELDS or role.holds == "extra":
            _add_to_signs(eaf, eaf.tiers[name], role, signs)
        elif role.holds == "role_shift":
            _add_role_shifts(eaf, eaf.tiers[name], role, signs)
    return signs


def _add_role_shifts(eaf: Eaf, tier: Tier, role: Role, signs: dict[str, Sign]) -> None:
    """Under a gloss tier, an empty value is no shift. Elsewhere it is one that names nobody."""
    if signs.keys().isdisjoint(eaf.parents(tier) or ()):
        own = (sign for sign in signs.values() if role.signer in ("", sign.signer))
        timed.add_role_shifts(own, eaf.spans(tier))
        return
    for parent, value in zip(eaf.parents(tier) or (), eaf.values(tier), strict=True):
        if parent in signs:
            signs[parent].role_shift = value.strip()


def _add_to_signs(eaf: Eaf, tier: Tier, role: Role, signs: dict[str, Sign]) -> None:
    parents = eaf.parents(tier)
    if parents is not None and (role.holds == "extra" or not signs.keys().isdisjoint(parents)):
        pairs = zip(map(signs.get, parents), eaf.values(tier), strict=True)
        found = [(sign, value) for sign, value in pairs if sign and value]
    else:
        own = (
            sign
            for sign in signs.values()
            if role.signer in ("", sign.signer) and role.hand in (Hand.UNKNOWN, sign.hand)
        )
        found = list(timed.values_for(own, eaf.spans(tier)))
    if role.holds == "extra":
        for sign, value in found:
            sign.extra = (sign.extra or {}) | {role.key: value}
        return
    field = _SIGN_FIELDS[role.holds]
    for sign, value in found:
        if not getattr(sign, field):
            setattr(sign, field, value)
            if field == "xpos":
                sign.human |= {field}


def _by_time(survey: TierSurvey, signs: dict[str, Sign]) -> list[Utterance]:
    signs_of: defaultdict[str, list[Sign]] = defaultdict(list)
    for sign in signs.values():
        signs_of[sign.signer].append(sign)
    translations: defaultdict[str, dict[str, list[Span]]] = defaultdict(dict)
    for tier in filter(survey.sample, survey.holding("translation")):
        role, spans = survey.roles[tier.name], survey.eaf.spans(tier)
        for signer, share in _share_out(role, spans, signs).items():
            translations[signer].setdefault(role.language or "und", []).extend(share)
    units = _units(survey, signs)
    return timed.in_time_order(
        utterance
        for signer in {**signs_of, **translations, **units}
        for utterance in timed.utterances_of(
            signer, signs_of[signer], translations[signer], units[signer], survey.options.pause
        )
    )


def _units(survey: TierSurvey, signs: dict[str, Sign]) -> defaultdict[str, list[Span]]:
    """Each signer's utterances. Their values serve as ids if they are single words that differ."""
    units: defaultdict[str, list[Span]] = defaultdict(list)
    for name in survey.cutting:
        role, spans = survey.roles[name], survey.eaf.spans(survey.eaf.tiers[name])
        ids = {span.text for span in spans if len(span.text.split()) == 1}
        if len(ids) < len(spans) or role.holds != "utterance":
            spans = [span._replace(text="") for span in spans]
        for signer, share in _share_out(role, spans, signs).items():
            units[signer] += share
    return units


def _asked_for(survey: TierSurvey) -> list[tuple[str, Tier]]:
    signers = {role.signer for role in survey.roles.values()}
    return [
        (name, tier)
        for name in survey.options.tier
        for tier in map(survey.eaf.tiers.__getitem__, tiers.called(name, survey.eaf.tiers, signers))
    ]


def _other_tiers(survey: TierSurvey) -> list[OtherTier]:
    found = []
    for name, tier in _asked_for(survey):
        role = survey.roles.get(tier.name)
        signer = role.signer if role else Owners(survey).of(tier)
        spans = [(start, end, text) for start, end, text in survey.eaf.spans(tier) if text.strip()]
        above = survey.gloss_above(tier)
        role = survey.roles[above.name] if above else role
        hand = role.hand if role else evidence.hand_in(tier.name)
        found.append(OtherTier(name, signer, sorted(spans), hand))
    return found


def _share_out(role: Role, spans: list[Span], signs: dict[str, Sign]) -> dict[str, list[Span]]:
    """By signer. On a tier that is everyone's, each span is theirs who signs most during it."""
    if role.signer:
        return {role.signer: spans}
    spans = sorted(spans)
    timeline = timed.Timeline(spans)
    votes: list[Counter[str]] = [Counter() for _ in spans]
    for sign in signs.values():
        if (place := timeline.find(sign.start_ms or 0, sign.end_ms or 0)) is not None:
            votes[place][sign.signer] += 1
    shares: dict[str, list[Span]] = {}
    signer = next(iter(signs.values())).signer
    for span, tally in zip(spans, votes, strict=True):
        signer = max(tally, key=tally.__getitem__, default=signer)
        shares.setdefault(signer, []).append(span)
    return shares


def _signers(eaf: Eaf, roles: dict[str, Role]) -> dict[str, Signer]:
    signers: dict[str, Signer] = {}
    for name, role in roles.items():
        if role.signer or role.holds == "gloss":
            signer = signers.setdefault(role.signer, Signer())
            signer.participant = signer.participant or eaf.tiers[name].participant
    return signers


def _media(eaf: Eaf, signers: dict[str, Signer]) -> list[Media]:
    media = []
    for element in eaf.root.iterfind("HEADER/MEDIA_DESCRIPTOR"):
        url = element.get("MEDIA_URL", "")
        try:
            origin = round(float(element.get("TIME_ORIGIN") or 0))
        except (ValueError, OverflowError):
            raise eaf.damaged(f"the TIME_ORIGIN of {url!r} is not a number", "") from None
        media.append(
            Media(url, element.get("RELATIVE_MEDIA_URL", ""), origin, _shown(url, signers))
        )
    return media


def _shown(url: str, signers: dict[str, Signer]) -> str:
    """The one signer that a recording's name mentions: `story_S1.mp4`, or camera `1a1` for A."""
    words = set(re.split(r"[\W_]+", PurePosixPath(url.replace("\\", "/")).stem.casefold())) - {""}
    shown = [
        name
        for name, signer in signers.items()
        if words & {name.casefold(), signer.participant.casefold(), f"1{name.casefold()}1"}
    ]
    return shown[0] if len(shown) == 1 else ""

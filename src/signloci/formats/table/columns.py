"""Finding a table's header, and what each of its columns holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from signloci import conventions
from signloci.conventions import Convention
from signloci.document import Hand
from signloci.formats import evidence, tiers
from signloci.formats.elan.roles import OPTIONS, Role
from signloci.formats.evidence import loose
from signloci.formats.options import ReadOptions
from signloci.formats.table import schema, times
from signloci.formats.table.cells import Row
from signloci.formats.tiers import TierError, TierInfo, listed

HEADER_ROWS = 30
"""The header is looked for in this many rows, not counting empty ones."""

BY_CELLS = "its cells look like it"
"""The reason for a column whose name says nothing."""

EXTRA = "extra:"
"""Opens the name of an unknown column that would otherwise pass for one of ours."""

_TEXT = re.compile(r"(translation|draft)_(.+)", re.IGNORECASE)
_TRANSLATION = re.compile(r"(?:translation|text)[_ ]([a-z]{2})")
_UNIT = r"(time|zeit|tid)?(in)?(s|secs?|seconds?|ms|msecs?|milliseconds?|(hhmm)?ssms(ec)?)?"
# ELAN's headings in other languages, for an export whose columns a person has moved.
_ELAN_STARTS = "anfangszeit|begintijd|tempsdedépart|ti?empo(inicial|deinicio)|времяначала"
_ELAN_ENDS = "endzeit|eindtijd|tempsdefin|ti?empo(final|defin)|времяокончания"
_NAMES = {
    "document": "(do[ck](umento?)?|file|transcript|recording|story)(id|name)?|archivo|datei",
    "utterance": "(utt(erance)?|sent|segment|clause|enunciado|äußerung)(id|n[or]|number)?"
    "|(sentence|satz|frase)(id|n[or]|number)",
    "signer": "(signer|speaker|participant|informant)e?(id)?|signante|hablante|sprecher|tecknare"
    "|locuteur|signeur|sinalizante|falante|segnante|parlante|spreker|gebaarder",
    "start_ms": "(time)?(start|beginn?|onset|in[ií]cio|inizio|anfang|début)"
    f"{_UNIT}|time(stamp|code)?|({_ELAN_STARTS}).*",
    "end_ms": f"(time)?(ende?|stop|offset|fin|final|fim|fine|einde|slut){_UNIT}|({_ELAN_ENDS}).*",
    "duration": f"(duration|dauer|duración|durée|duração|durata|duur){_UNIT}",
    "hand": "hands?|mano",
    "id": "id|n[or]|number",
    "name": "name",
    **{name: name.replace("_", "") for name in ("xpos", "chain", "referent", "function")},
    **{name: name.replace("_", "") for name in ("second_gloss", "sign_id", "name_tag")},
}
_NAME = re.compile("|".join(f"(?P<{holds}>{pattern})" for holds, pattern in _NAMES.items()))
_LAST_RESORT = 1000  # added to the rank of a vague name, such as `text` or `right`
_GUESS = 2000  # the rank of a name such as `Gloss Ben` or `Raw gloss label`: its cells must agree
_PARALLEL = 0.6  # two columns that are filled together in this share of rows are not two signers


class Header(NamedTuple):
    place: int  # among the rows
    names: list[str]
    roles: list[Role]
    ours: bool
    reasons: dict[int, str]  # by column, where it is not just its name

    def column(self, holds: str) -> int | None:
        return next((at for at, role in enumerate(self.roles) if role.holds == holds), None)

    def all(self, holds: str) -> list[tuple[int, Role]]:
        return [(at, role) for at, role in enumerate(self.roles) if role.holds == holds]

    def merit(self) -> tuple[int, bool]:
        """A title such as `Glosses` names one column at most, and stands alone in its row."""
        known = sum(role.holds != "extra" for role in self.roles)
        return known, sum(map(bool, self.names)) > 1


def is_reserved(name: str) -> bool:
    return bool(schema.column_named(_squeezed(name)) or _TEXT.fullmatch(name)) or name.startswith(
        EXTRA
    )


def are_results(names: Sequence[str]) -> bool:
    """Whether this is the header that `signloci table`, `search` or `count` writes."""
    return "per_1000_signs" in names or {"duration_ms", "signing_ms"}.issubset(names)


def find_header(rows: Sequence[Row], options: ReadOptions) -> Header | None:
    """The row that names a gloss column, and the most other columns."""
    best = None
    for place, (_, names) in enumerate(rows[:HEADER_ROWS]):
        if sum(map(times.is_time, names)) >= 2 and not is_ours(names):
            continue
        header = header_at(place, rows, options)
        if header.all("gloss") and (best is None or header.merit() > best.merit()):
            best = header
            if header.merit()[0] > 1:
                break
    return best


def guess_header(rows: Sequence[Row], options: ReadOptions) -> Header | None:
    """Where no name says glosses: the first full row, if just one column below looks like them."""
    if len(rows) < 3 or options.gloss or options.right or options.left:
        return None
    header = header_at(_likeliest_header(rows), rows, options)
    found = look_alikes(header, rows)
    if len(found) != 1 or any(map(times.is_time, header.names)):
        return None
    if evidence.in_capitals([header.names[found[0]]]) and header.merit()[0] == 0:
        return None  # it is the first gloss
    header.roles[found[0]] = Role("gloss")
    header.reasons[found[0]] = BY_CELLS
    return header


def look_alikes(header: Header, rows: Sequence[Row]) -> list[int]:
    """The columns that are not read as glosses, though their cells look like them."""
    below = rows[header.place + 1 :]
    known = [cell for at, _ in header.all("gloss") for cell in cells_of(below, at)]
    return [
        at
        for at, _ in header.all("extra")
        if at not in header.reasons
        and not evidence.says_remarks(header.names[at])
        and evidence.look_like_glosses(cells_of(below, at), known)
    ]


def cells_of(rows: Sequence[Row], at: int) -> list[str]:
    """The first filled cells of a column."""
    first = rows[: 10 * evidence.SAMPLE]
    return evidence.sample(row.cells[at] for row in first if at < len(row.cells))


def check_options(header: Header, rows: Sequence[Row], options: ReadOptions, path: Path) -> None:
    """As in ELAN files, a table may lack one signer's column if it loses nothing by that."""
    present = set(map(loose, header.names))
    for option, role in OPTIONS.items():
        names: tuple[str, ...] = getattr(options, option)
        for name in (name for name in names if loose(name) not in present):
            spare = [header.names[at] for at, _ in header.all("extra")]
            if (
                present.isdisjoint(map(loose, names))
                or any(tiers.is_close(name, other) for other in spare)
                or (role.holds == "gloss" and look_alikes(header, rows))
            ):
                message = tiers.no_such("column", name, option, header.names)
                raise TierError(*message, path=path, tiers=_described(rows, header.place))


def no_gloss_column(rows: Sequence[Row], options: ReadOptions, path: Path) -> TierError:
    if not any(cell.strip(",;|") for row in rows for cell in row.cells):
        return TierError("the file is empty.", "Name a table that has glosses.", path=path)
    place = _likeliest_header(rows)
    asked = (*options.gloss, *options.right, *options.left)
    return TierError(
        f"no {f'column {asked[0]!r}' if asked else 'gloss column'} found among "
        f"{listed(rows[place].cells)}.",
        "Name it with --gloss COLUMN, or --right COLUMN --left COLUMN. "
        "If the table has no row of column names, add one.",
        path=path,
        tiers=_described(rows, place),
    )


def _likeliest_header(rows: Sequence[Row]) -> int:
    """The first row that is about as full as any. pandas and R leave one name empty."""
    filled = [sum(map(bool, row.cells)) for row in rows[:HEADER_ROWS]]
    enough = max(max(filled) - 1, min(max(filled), 2))
    return next(place for place, count in enumerate(filled) if count >= enough)


def _described(rows: Sequence[Row], place: int) -> list[TierInfo]:
    return [
        TierInfo.of(name, (row.cells[at] for row in rows[place + 1 :] if at < len(row.cells)))
        for at, name in enumerate(rows[place].cells)
        if name
    ]


def convention_for(names: Sequence[str], options: ReadOptions) -> Convention:
    if options.convention:
        return conventions.load(options.convention)
    return conventions.by_tiers(names)


def is_ours(names: list[str]) -> bool:
    found = set(map(_squeezed, names))
    return "gloss" in found and ("bymodel" in found or found >= {"utterance", "lexical", "kind"})


def header_at(place: int, rows: Sequence[Row], options: ReadOptions) -> Header:
    names = rows[place].cells
    ours = is_ours(names)
    ranked = [(_our_role(name), 0) for name in names] if ours else _ranked_roles(names, options)
    named = {} if ours else _named(names, [role for role, _ in ranked], options)
    replaced = {role.holds for role in named.values()}
    roles = [_extra(names, at) for at in range(len(names))]
    header = Header(place, names, roles, ours, dict.fromkeys(named, "an option names it"))
    for at in (at for at, name in enumerate(names) if name in options.ignore and at not in named):
        ranked[at], header.reasons[at] = (Role(""), 0), tiers.IGNORED
    clear = {role.holds for role, rank in ranked if rank < _LAST_RESORT}
    taken: set[Role] = set()
    for at in sorted(range(len(names)), key=lambda at: ranked[at][1]):
        role, rank = named.get(at) or ranked[at][0], ranked[at][1]
        free = role.holds not in replaced and taken.isdisjoint(_rivals(role))
        if (
            free
            and role.holds == "gloss"
            and rank >= (_LAST_RESORT if "gloss" in clear else _GUESS)
        ):
            free = _adds_glosses(header, rows[place + 1 : place + 10 * evidence.SAMPLE], at, role)
        elif rank >= _LAST_RESORT and role.holds in clear:
            free = False
        if role.holds and (at in named or free):
            roles[at] = role
            taken.add(role)
    hands = {role.hand for _, role in header.all("gloss")}
    for at, role in header.all("pos"):
        roles[at] = role.beside(hands)
    return header


@lru_cache(maxsize=2**10)
def _rivals(role: Role) -> tuple[Role, ...]:
    """No two columns have one role, and one for both hands excludes one for either."""
    hands = (Hand.UNKNOWN,) if role.hand else Hand
    return role, *(role._replace(hand=hand) for hand in hands)


def _adds_glosses(header: Header, rows: Sequence[Row], at: int, role: Role) -> bool:
    """Whether a column with a vague name has the glosses of a further hand or signer."""
    if not evidence.could_be_glosses(cells_of(rows, at)):
        return False
    filled = [row.cells for row in rows if any(row.cells[at : at + 1])]
    for other, its in header.all("gloss"):
        together = sum(any(cells[other : other + 1]) for cells in filled) / len(filled)
        same_hand = role.hand in (its.hand, Hand.UNKNOWN)
        if same_hand and (together >= _PARALLEL or role.signer == its.signer or not role.signer):
            return False
    return True


@lru_cache(maxsize=2**10)
def _our_role(name: str) -> Role:
    if name.isupper() or name.istitle():
        name = name.lower().replace(" ", "_") if len(name.split()[-1]) == 2 else name.lower()
    if found := _TEXT.fullmatch(name):
        return Role(found[1].lower(), language=found[2])
    return Role(schema.column_named(_squeezed(name)))


def _ranked_roles(names: list[str], options: ReadOptions) -> list[tuple[Role, int]]:
    convention = convention_for([name for name in names if 0 < len(name) < 80], options)
    ranked = [_ranked_role(name, convention) for name in names]
    letters = {role.signer for role, _ in ranked if role.holds == "gloss" and not role.hand}
    hands = conventions.hands_of(letters)  # the D and G of `Gloss D` and `Gloss G`
    for at, (role, rank) in enumerate(ranked):
        if role.signer in hands and not (role.hand or options.gloss):
            ranked[at] = role._replace(hand=hands[role.signer], signer=""), rank
    return ranked


def _ranked_role(name: str, convention: Convention) -> tuple[Role, int]:
    if holds := name and convention.column(name):
        return Role(f"{holds}_ms" if holds in ("start", "end") else holds), -1
    if (found := _NAME.fullmatch(_squeezed(name))) and not convention.own_tier(name):
        return Role(found.lastgroup or ""), 0
    if code := _TRANSLATION.fullmatch(name.lower()):
        return Role("translation", language=code[1]), 0
    if not 0 < len(name) < 80:
        return Role(""), 0
    tier = convention.tier(name)
    if tier and not tier.guessed:
        rank = tier.rank + _LAST_RESORT * tier.last_resort
        return Role(tier.role, tier.hand, tier.signer, tier.language), rank
    if tier and tier.role == "gloss":
        return Role("gloss", tier.hand, tier.signer), _GUESS
    if tier and tier.role == "translation":
        return Role("translation", signer=tier.signer, language=tier.language), _LAST_RESORT
    if evidence.says_gloss(name) and len(evidence.words(name)) <= 4:
        return Role(
            "" if evidence.says_remarks(name) else "gloss", evidence.parts_of(name).hand
        ), _GUESS + 1
    return Role(""), 0


def _named(names: list[str], known: list[Role], options: ReadOptions) -> dict[int, Role]:
    """An option that is repeated names the columns of signers A, B and so on."""
    places = {loose(name): at for at, name in reversed(list(enumerate(names)))}
    roles = {}
    for option, role in OPTIONS.items():
        asked = [places.get(loose(name)) for name in getattr(options, option)]
        several = role.holds == "gloss" and len(asked) > 1
        for turn, at in enumerate(asked):
            if at is not None:
                own = known[at].signer if known[at].hand or not role.hand else ""
                signer = own or (chr(ord("A") + turn) if several else "")
                hand = role.hand or known[at].hand
                roles[at] = Role(role.holds, hand, signer, known[at].language)
    return roles


def _extra(names: list[str], at: int) -> Role:
    key = names[at].removeprefix(EXTRA) or f"column {at + 1}"
    return Role(
        "extra", key=key if not names[at] or names.index(names[at]) == at else f"{key} {at + 1}"
    )


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]+", "", loose(name))

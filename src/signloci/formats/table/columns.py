"""Finding a table's header, and what each of its columns holds."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from signloci import conventions
from signloci.conventions import Convention
from signloci.document import Hand
from signloci.formats.elan.roles import OPTIONS, Role, listed
from signloci.formats.options import ReadOptions
from signloci.formats.table import schema, times
from signloci.formats.table.cells import Row
from signloci.support.errors import SignlociError

HEADER_ROWS = 30
"""The header is looked for in this many rows, not counting empty ones."""

EXTRA = "extra:"
"""Opens the name of an unknown column that would otherwise pass for one of ours."""

_TEXT = re.compile(r"(translation|draft)_(.+)", re.IGNORECASE)
_TRANSLATION = re.compile(r"(?:translation|text)[_ ]([a-z]{2})")
_UNIT = r"(time|zeit|tid)?(in)?(s|secs?|seconds?|ms|msecs?|milliseconds?|(hhmm)?ssms(ec)?)?"
_NAMES = {
    "document": "(do[ck](umento?)?|file|transcript|recording|story)(id|name)?|archivo|datei",
    "utterance": "(utt(erance)?|sent|segment|clause|enunciado|äußerung)(id|n[or]|number)?"
    "|(sentence|satz|frase)(id|n[or]|number)",
    "signer": "(signer|speaker|participant|informant)e?(id)?|signante|hablante|sprecher|tecknare"
    "|locuteur|signeur|sinalizante|falante|segnante|parlante|spreker|gebaarder",
    "start_ms": "(time)?(start|beginn?|onset|in[ií]cio|inizio|anfang|début|tempsdedépart)" + _UNIT,
    "end_ms": f"(time)?(ende?|stop|offset|fin|final|fim|fine|einde|slut|tempsdefin){_UNIT}",
    "duration": f"(duration|dauer|duración|durée|duração|durata|duur){_UNIT}",
    "hand": "hands?|mano",
    "id": "id|n[or]|number",
    "name": "name",
    **{name: name.replace("_", "") for name in ("xpos", "chain", "referent", "function")},
    **{name: name.replace("_", "") for name in ("second_gloss", "sign_id", "name_tag")},
}
_NAME = re.compile("|".join(f"(?P<{holds}>{pattern})" for holds, pattern in _NAMES.items()))
_LAST_RESORT = 1000  # added to the rank of a vague name, such as `text` or `right`


class Header(NamedTuple):
    place: int  # among the rows
    names: list[str]
    roles: list[Role]
    ours: bool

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


def find_header(rows: Sequence[Row], options: ReadOptions) -> Header | None:
    """The row that names a gloss column, and the most other columns."""
    best = None
    for place, (_, names) in enumerate(rows[:HEADER_ROWS]):
        if sum(map(times.is_time, names)) >= 2 and not _is_ours(names):
            continue
        header = _header(place, names, options)
        if header.all("gloss") and (best is None or header.merit() > best.merit()):
            best = header
            if header.merit()[0] > 1:
                break
    return best


def check_options(header: Header, options: ReadOptions, path: Path) -> None:
    for option in OPTIONS:
        names: tuple[str, ...] = getattr(options, option)
        if names and not {*map(_loose, names)} & {*map(_loose, header.names)}:
            raise SignlociError(
                f"no column {names[0]!r} among {listed(header.names)}.",
                f"Give --{option} one of these names.",
                path=path,
            )


def no_gloss_column(rows: Sequence[Row], options: ReadOptions, path: Path) -> SignlociError:
    if not any(cell.strip(",;|") for row in rows for cell in row.cells):
        return SignlociError("the file is empty.", "Name a table that has glosses.", path=path)
    widest = max(rows[:HEADER_ROWS], key=lambda row: sum(map(bool, row.cells)))
    asked = (*options.gloss, *options.right, *options.left)
    return SignlociError(
        f"no {f'column {asked[0]!r}' if asked else 'gloss column'} found among "
        f"{listed(widest.cells)}.",
        "Name it with --gloss COLUMN, or --right COLUMN --left COLUMN. "
        "If the table has no row of column names, add one.",
        path=path,
    )


def convention_for(names: Sequence[str], options: ReadOptions) -> Convention:
    if options.convention:
        return conventions.load(options.convention)
    return conventions.by_tiers(names)


def _is_ours(names: list[str]) -> bool:
    found = set(map(_squeezed, names))
    return "gloss" in found and ("bymodel" in found or found >= {"utterance", "lexical", "kind"})


def _header(place: int, names: list[str], options: ReadOptions) -> Header:
    ours = _is_ours(names)
    ranked = [(_our_role(name), 0) for name in names] if ours else _ranked_roles(names, options)
    named = {} if ours else _named(names, [role for role, _ in ranked], options)
    replaced = {role.holds for role in named.values()}
    roles = [_extra(names, at) for at in range(len(names))]
    clear = {role.holds for role, rank in ranked if rank < _LAST_RESORT}
    taken: set[Role] = set()
    for at in sorted(range(len(names)), key=lambda at: ranked[at][1]):
        role = named.get(at) or ranked[at][0]
        # A column for both hands and a column for one exclude each other.
        rivals = (role._replace(hand=hand) for hand in (Hand if not role.hand else (Hand.UNKNOWN,)))
        free = role.holds not in replaced and taken.isdisjoint((role, *rivals))
        if ranked[at][1] >= _LAST_RESORT and role.holds in clear:
            free = False
        if role.holds and (at in named or free):
            roles[at] = role
            taken.add(role)
    return Header(place, names, roles, ours)


def _our_role(name: str) -> Role:
    if name.isupper() or name.istitle():
        name = name.lower().replace(" ", "_") if len(name.split()[-1]) == 2 else name.lower()
    if found := _TEXT.fullmatch(name):
        return Role(found[1].lower(), language=found[2])
    return Role(schema.column_named(_squeezed(name)))


def _ranked_roles(names: list[str], options: ReadOptions) -> list[tuple[Role, int]]:
    convention = convention_for([name for name in names if 0 < len(name) < 80], options)
    ranked = []
    for name in names:
        if holds := name and convention.column(name):
            ranked.append((Role(f"{holds}_ms" if holds in ("start", "end") else holds), -1))
        elif (found := _NAME.fullmatch(_squeezed(name))) and not convention.own_tier(name):
            ranked.append((Role(found.lastgroup or ""), 0))
        elif 0 < len(name) < 80 and (tier := convention.tier(name)):
            rank = tier.rank + _LAST_RESORT * tier.last_resort
            ranked.append((Role(tier.role, tier.hand, tier.signer, tier.language), rank))
        else:
            code = _TRANSLATION.fullmatch(name.lower())
            ranked.append((Role("translation", language=code[1]) if code else Role(""), 0))
    return ranked


def _named(names: list[str], known: list[Role], options: ReadOptions) -> dict[int, Role]:
    """An option that is repeated names the columns of signers A, B and so on."""
    places = {_loose(name): at for at, name in reversed(list(enumerate(names)))}
    roles = {}
    for option, role in OPTIONS.items():
        asked = [places.get(_loose(name)) for name in getattr(options, option)]
        several = role.holds == "gloss" and len(asked) > 1
        for turn, at in enumerate(asked):
            if at is not None:
                signer = known[at].signer or (chr(ord("A") + turn) if several else "")
                hand = role.hand or known[at].hand
                roles[at] = Role(role.holds, hand, signer, known[at].language)
    return roles


def _extra(names: list[str], at: int) -> Role:
    key = names[at].removeprefix(EXTRA) or f"column {at + 1}"
    return Role(
        "extra", key=key if not names[at] or names.index(names[at]) == at else f"{key} {at + 1}"
    )


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]+", "", _loose(name))


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.lower().split()))

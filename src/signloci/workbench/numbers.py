"""Numbers for one transcript's chains, which stay the same over edits, restarts and layers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from signloci.document.fields import NUMBERED_CHAIN
from signloci.workbench.database import Database

_DIGITS = 9


def number_in(chain: str) -> int | None:
    """3 for `c3`, and None for an id that a person made up."""
    return int(chain[1:]) if NUMBERED_CHAIN.fullmatch(chain) and len(chain) <= _DIGITS else None


class Numbers:
    def __init__(self, database: Database, transcript: int) -> None:
        self._database, self._transcript = database, transcript

    def reserve(self, chains: Iterable[str]) -> None:
        """Never hand out the numbers of these."""
        highest = max(filter(None, map(number_in, set(chains))), default=0)
        query = "INSERT OR IGNORE INTO chain_numbers VALUES (?, ?, '')"
        self._database.rows(query, self._transcript, highest)

    def for_keys(self, keys: Sequence[str], taken: Collection[str] = ()) -> list[int]:
        """A number for each key, such as the id of a chain's first sign.

        It is the one that the key had before, unless the chain of that number is `taken`.
        """
        if not keys:
            return []
        with self._database.transaction() as sql:
            query = "SELECT number, key FROM chain_numbers WHERE transcript = ? ORDER BY number"
            known, highest = defaultdict(list), 0
            for highest, key in self._database.rows(query, self._transcript):
                if f"c{highest}" not in taken:
                    known[key].append(highest)
            numbers = []
            for key in keys:
                if known[key]:
                    numbers.append(known[key].pop(0))
                    continue
                numbers.append(highest := highest + 1)
                row = self._transcript, highest, key
                sql.execute("INSERT INTO chain_numbers VALUES (?, ?, ?)", row)
        return numbers

    def new_chains(self, keys: Sequence[str], taken: Collection[str]) -> list[str]:
        return [f"c{number}" for number in self.for_keys(keys, taken)]

    def of_chains(self, chains: Collection[str]) -> dict[str, int]:
        """The number that the page shows for each."""
        own = {chain: number for chain in chains if (number := number_in(chain)) is not None}
        others = [chain for chain in chains if chain not in own]
        numbers = self.for_keys([f"chain {chain}" for chain in others])
        return own | dict(zip(others, numbers, strict=True))

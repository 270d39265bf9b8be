"""CEAF's one-to-one matching of gold and predicted chains, on the sparse graph of overlaps."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

Graph = dict[int, dict[int, float]]
"""Each chain's overlaps. Gold chains keep their numbers; predicted chain p is ~p, below zero."""

DENSE_CELLS = 250_000
"""A component with more pairs of chains than this goes to the sparse solver."""


def best_matching(weights: Mapping[tuple[int, int], float]) -> float:
    """The greatest total weight of (gold, predicted) pairs that use no chain twice."""
    # Where no two gold chains have the same favourite, each simply takes it.
    favourite = dict(sorted(weights, key=weights.__getitem__))
    if len(set(favourite.values())) == len(favourite):
        return sum(map(weights.__getitem__, favourite.items()))
    graph: Graph = defaultdict(dict)
    for (gold, predicted), weight in weights.items():
        graph[gold][~predicted] = graph[~predicted][gold] = weight
    return _peel(graph) + sum(_solve(graph, component) for component in _components(graph))


def _peel(graph: Graph) -> float:
    """Take out every chain that overlaps just one other. That is exact, and seldom leaves much.

    Count the pair's weight now and take it off the partner's other overlaps: choosing one of those
    later then gains just the difference.
    """
    total = 0.0
    leaves = [chain for chain, overlaps in graph.items() if len(overlaps) == 1]
    # Heaviest first: then few of a partner's overlaps outlast its first leaf.
    leaves.sort(key=lambda chain: max(graph[chain].values()))
    while leaves:
        leaf = leaves.pop()
        if not graph[leaf]:
            continue
        partner, gain = graph[leaf].popitem()
        total += gain
        overlaps = graph[partner]
        del overlaps[leaf]
        for other, weight in list(overlaps.items()):
            if weight > gain:
                overlaps[other] = graph[other][partner] = weight - gain
            else:
                del overlaps[other], graph[other][partner]
                if len(graph[other]) == 1:
                    leaves.append(other)
        if len(overlaps) == 1:
            leaves.append(partner)
    return total


def _components(graph: Graph) -> Iterator[list[int]]:
    seen: set[int] = set()
    for start, overlaps in graph.items():
        if overlaps and start not in seen:
            seen.add(start)
            component = [start]
            for chain in component:
                fresh = [other for other in graph[chain] if other not in seen]
                seen.update(fresh)
                component += fresh
            yield component


def _solve(graph: Graph, component: list[int]) -> float:
    golds = [chain for chain in component if chain >= 0]
    predicted = [chain for chain in component if chain < 0]
    solver = _dense if len(golds) * len(predicted) <= DENSE_CELLS else _sparse
    pairs = solver([graph[gold] for gold in golds], predicted)
    return sum(graph[golds[row]].get(predicted[column], 0.0) for row, column in pairs)


def _dense(rows: list[dict[int, float]], columns: list[int]) -> Iterator[tuple[int, int]]:
    from scipy.optimize import linear_sum_assignment

    table = [[row.get(column, 0.0) for column in columns] for row in rows]
    return zip(*linear_sum_assignment(table, maximize=True), strict=True)


def _sparse(rows: list[dict[int, float]], columns: list[int]) -> Iterator[tuple[int, int]]:
    """The solver must match every row, so each gets a spare column of its own, worth nothing."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    column_of = {chain: column for column, chain in enumerate(columns)}
    cells = [(i, column_of[chain], w) for i, row in enumerate(rows) for chain, w in row.items()]
    cells += [(i, len(columns) + i, 0.0) for i in range(len(rows))]
    at_row, at_column, weights = zip(*cells, strict=True)
    ceiling = max(weights) + 1
    costs = csr_matrix(([ceiling - weight for weight in weights], (at_row, at_column)))
    pairs = zip(*min_weight_full_bipartite_matching(costs), strict=True)
    return ((row, column) for row, column in pairs if column < len(columns))

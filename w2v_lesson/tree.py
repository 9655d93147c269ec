"""The Huffman tree of hierarchical softmax."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

from .language import tr


@dataclass(frozen=True)
class Tree:
    """A binary tree with one leaf for each word.

    Nodes 0 to |V| - 1 are the words. Node |V| + j is inner node j, whose vector is column j of
    `U_out`. Inner nodes are numbered in the order of merging, so the last one is the root.
    """

    children: tuple[tuple[int, int], ...]  # of each inner node: left (turn 0), right (turn 1)
    paths: tuple[tuple[int, ...], ...]  # of each word: the inner nodes from the root down
    codes: tuple[tuple[int, ...], ...]  # of each word: the turn taken at each of those nodes


def huffman(counts: Iterable[float]) -> Tree:
    """Merge the two lightest nodes until one is left. The lighter goes left; ties, the older.

    >>> huffman([5, 1, 2]).codes
    ((1,), (0, 0), (0, 1))
    """
    heap = [(float(count), word) for word, count in enumerate(counts)]
    size = len(heap)
    if not size:
        raise ValueError(tr("a tree needs the count of at least one word"))
    heapq.heapify(heap)
    children: list[tuple[int, int]] = []
    while len(heap) > 1:
        light, left = heapq.heappop(heap)
        heavy, right = heapq.heappop(heap)
        heapq.heappush(heap, (light + heavy, size + len(children)))
        children.append((left, right))

    paths: list[tuple[int, ...]] = [()] * (2 * size - 1)
    codes = paths.copy()
    for inner in reversed(range(size - 1)):
        for turn, child in enumerate(children[inner]):
            paths[child] = (*paths[size + inner], inner)
            codes[child] = (*codes[size + inner], turn)
    return Tree(tuple(children), tuple(paths[:size]), tuple(codes[:size]))

"""Find the leaf of many rows at once, in a few calls to numpy for each split or each level."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    from .tree import Split, Tree

MANY_ROWS = 4_000  # with fewer, the cost is the number of calls and not their size
STRIDE = 4  # levels between two looks at which rows have arrived


class Rows:
    """Rows to predict for. If they are `shared` by many trees, it pays to condense each column."""

    def __init__(self, X: Floats, shared: bool = False) -> None:
        self.X, self.condenses = X, shared and len(X) > MANY_ROWS
        self._numbers: dict[int, NDArray[Any]] = {}
        self._categories: dict[int, tuple[Floats, Ints]] = {}

    def look_up(self, tree: "Tree", values: NDArray[Any]) -> NDArray[Any]:
        """For each row, the entry of `values` at its leaf."""
        splits, rows = len(tree.feature) // 2, len(self.X)
        # In nanoseconds, roughly. Only a large tree has far more splits than levels.
        by_split, by_level = splits * (2_500 + rows / 4), 2 * splits.bit_length() * (8e3 + 6 * rows)
        if by_level < by_split and not tree.members:
            return values.take(self._level_by_level(tree), axis=0)
        leaves, place_of_row = self._split_by_split(tree)
        return values.take(leaves, axis=0).take(place_of_row, axis=0, mode="clip")

    def answers_as_bits(self, features: Ints, thresholds: Floats) -> NDArray[Any]:
        """Whether each feature is above its threshold, the first answer being the highest bit."""
        if len(features) > 8:  # bytes are by far the quickest to add
            bits = self.answers_as_bits(features[:-8], thresholds[:-8])
            bits = bits.astype(np.min_scalar_type(2 ** len(features) - 1)) * 256
            return np.asarray(bits + self.answers_as_bits(features[-8:], thresholds[-8:]))
        rounded = _float32_below(thresholds) if self.condenses else thresholds
        bits = np.zeros(len(self.X), np.uint8)
        for level, values in enumerate(map(self._column, features.tolist())):
            bits += bits
            bits += (values > (rounded if values.itemsize == 4 else thresholds)[level]).view("u1")
        return bits

    def _split_by_split(self, tree: "Tree") -> tuple[list[int], NDArray[Any]]:
        """The leaves from right to left, and the place of each row's among them.

        From the bottom up, each split asks every row and picks between its children's answers.
        Those of the left child are all larger, so zeroing and `maximum` do the picking.
        """
        lefts, asks = tree.left.tolist(), (tree.feature >= 0).tolist()
        downwards, waiting = [], [0]
        while waiting:
            downwards.append(node := waiting.pop())
            if asks[node]:
                waiting += lefts[node] + 1, lefts[node]
        small, sends_left = np.min_scalar_type(len(downwards) // 2).type, self._asker(tree)
        leaves: list[int] = []
        answers: list[Any] = []
        for node in reversed(downwards):
            if not asks[node]:
                answers.append(small(len(leaves)))
                leaves.append(node)
                continue
            left, right, goes_left = answers.pop(), answers.pop(), sends_left(node).view(np.uint8)
            if asks[lefts[node] + 1]:
                answers.append(np.maximum(goes_left * left, right))
            elif asks[lefts[node]]:
                answers.append(goes_left * (left - right) + right)
            else:
                answers.append(goes_left + right)
        return leaves, answers[0] if asks[0] else np.zeros(len(self.X), dtype=np.intp)

    def _asker(self, tree: "Tree") -> Callable[[int], Bools]:
        """`Split.sends_left` for a node, without the cost of making the `Split`."""
        features, missing_left = tree.feature.tolist(), tree.missing_left.tolist()
        exact = tree.threshold.tolist()
        rounded = _float32_below(tree.threshold).tolist() if self.condenses else exact

        def sends_left(node: int) -> Bools:
            if node in tree.members:
                return self._among(tree.split(node))
            values = self._column(features[node])
            threshold = (rounded if values.itemsize == 4 else exact)[node]
            return ~(values > threshold) if missing_left[node] else values <= threshold

        return sends_left

    def _column(self, feature: int) -> NDArray[Any]:
        """In float32 if that loses nothing: it is compared twice as fast."""
        if feature not in self._numbers:
            values: NDArray[Any] = np.ascontiguousarray(self.X[:, feature], dtype=np.float64)
            if self.condenses:
                with np.errstate(over="ignore"):
                    single = values.astype(np.float32)
                values = single if ((single == values) | np.isnan(single)).all() else values
            self._numbers[feature] = values
        return self._numbers[feature]

    def _among(self, split: "Split") -> Bools:
        """Each level of a category is asked once, and answers for its rows."""
        if not self.condenses:
            return split.sends_left(self._column(split.feature))
        if split.feature not in self._categories:
            levels = np.unique(values := self.X[:, split.feature])
            self._categories[split.feature] = levels, levels.searchsorted(values)
        levels, level_of_row = self._categories[split.feature]
        return split.sends_left(levels).take(level_of_row, mode="clip")

    def _level_by_level(self, tree: "Tree") -> Ints:
        """Every row takes a step down at once. A leaf sends its rows left, to itself."""
        asks, X = tree.feature >= 0, np.asfortranarray(self.X)
        left = np.where(asks, tree.left, np.arange(len(asks)))
        threshold, missing_right = np.where(asks, tree.threshold, np.inf), asks & ~tree.missing_left
        cells, first_cell = X.ravel("F"), asks * tree.feature * len(X)
        ends, rows = np.zeros(len(X), dtype=np.intp), np.arange(len(X))
        while len(rows):
            nodes = ends.take(rows)
            for _ in range(STRIDE):
                values = cells.take(first_cell.take(nodes) + rows)
                goes_right = values > threshold.take(nodes)
                if (missing := np.isnan(values)).any():
                    goes_right |= missing & missing_right.take(nodes)
                nodes = left.take(nodes) + goes_right
            ends[rows] = nodes
            rows = rows.compress(asks.take(nodes))
        return ends


@np.errstate(over="ignore")
def _float32_below(thresholds: Floats) -> NDArray[np.float32]:
    """The greatest float32 that is at most each threshold. It parts float32 values alike."""
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)

"""What a frame reports."""

import operator
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Point, count, numbers, read_only, shaped

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Native = TypeVar("Native", _native.Sightings, _native.Inverse, _native.Hearings)
Ids = NDArray[np.uint64] | None


def _by_id(indices: NDArray[np.int32], ids: Ids) -> NDArray[Any]:
    return indices if ids is None else ids[indices]


class _Lists(Generic[Native]):
    """One list of indices a row. The flat arrays are built on first use, kept, and read-only."""

    def __init__(self, native: Native) -> None:
        self._native: Native = native
        self._row_count, self._column_count, self._pair_count = native.sizes()

    @property
    def pair_count(self) -> int:
        """The length of all lists together, and so of each flat array."""
        return self._pair_count

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """List `i` lies at `offsets[i]:offsets[i + 1]` in the flat arrays."""
        return read_only(self._native.offsets())

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """The length of each list."""
        return read_only(np.diff(self.offsets))

    def to_sparse(self, values: ArrayLike | None = None) -> "csr_array[Any]":
        """A SciPy matrix with a row for each list. It holds `values`, one for each pair, or else True."""
        from scipy.sparse import csr_array

        data = np.ones(self.pair_count, bool) if values is None else numbers("values", values).copy()
        offsets = self.offsets.astype(np.int32 if self.pair_count < 2**31 else np.int64)
        parts = shaped("values", data, (self.pair_count,)), self._native.indices().view(np.int32), offsets
        return csr_array(parts, shape=(self._row_count, self._column_count))

    def __len__(self) -> int:
        return self._row_count

    def __getitem__(self, row: int) -> NDArray[np.int32]:
        """One list, for which no flat array is built."""
        if not -len(self) <= operator.index(row) < len(self):
            raise IndexError(f"there is no list {row} among {len(self)}")
        return self._native.row(int(row) % len(self)).view(np.int32)

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.pair_count} pairs in {len(self)} lists>"

    @cached_property
    def _rows(self) -> NDArray[np.int32]:
        return read_only(np.repeat(np.arange(len(self), dtype=np.int32), self.counts))

    @cached_property
    def _indices(self) -> NDArray[np.int32]:
        return read_only(self._native.indices()).view(np.int32)


class Watchers(_Lists[_native.Inverse]):
    """Who sees each target: `watchers[target]` lists the observers, by index."""

    @property
    def targets(self) -> NDArray[np.int32]:
        """The target of each pair."""
        return self._rows

    @property
    def observers(self) -> NDArray[np.int32]:
        """The observer of each pair."""
        return self._indices


class Sightings(_Lists[_native.Sightings]):
    """Who sees whom: `sightings[observer]` lists the targets, as indices. No later frame changes it."""

    def __init__(
        self, native: _native.Sightings, origin: Point, ids: tuple[Ids, Ids], *, details: bool, by_distance: bool
    ) -> None:
        super().__init__(native)
        self._origin, self._details, self._by_distance = origin, details, by_distance
        self._observer_ids, self._target_ids = ids

    @property
    def observer_count(self) -> int:
        """The number of observers, each of whom has a list."""
        return self._row_count

    @property
    def target_count(self) -> int:
        """The number of targets in the frame."""
        return self._column_count

    @property
    def observers(self) -> NDArray[np.int32]:
        """The observer of each pair."""
        return self._rows

    @property
    def targets(self) -> NDArray[np.int32]:
        """The target of each pair."""
        return self._indices

    @cached_property
    def distances(self) -> NDArray[np.float32]:
        """For each pair, the distance from the eye to the target's position. It needs `details=True`."""
        self._need_details("distances")
        return read_only(self._native.distances())

    @cached_property
    def exposures(self) -> NDArray[np.float32]:
        """For each pair, the share of the target's visibility points that are seen. It needs `details=True`."""
        self._need_details("exposures")
        return read_only(self._native.exposures())

    def nearest(self, k: int) -> NDArray[np.int32]:
        """Each observer's `k` nearest targets, nearest first, as an (N, k) array that is padded with -1."""
        padded, targets = np.full((len(self), count("k", k)), -1, np.int32), self.targets
        if not self._by_distance:
            if not self._details:
                raise ValueError('nearest needs a Sight with nearest=k, order="distance" or details=True')
            targets = targets[np.lexsort((targets, self.distances, self.observers))]
        filled = np.arange(k) < self.counts[:, None]
        padded[filled] = targets[(self.offsets[:-1, None] + np.arange(k))[filled]]
        return padded

    def invert(self) -> Watchers:
        """Answers the inverse question for every target: who sees it?"""
        return Watchers(self._native.invert())

    def to_columns(self) -> dict[str, NDArray[Any]]:
        """`observer`, `target` and, with details, `distance` and `exposure`: the columns of a DataFrame.

        As in a tracker's events, observers and targets are ids, which are their indices unless the sight has others.
        """
        observers, targets = _by_id(self.observers, self._observer_ids), _by_id(self.targets, self._target_ids)
        details = {"distance": self.distances, "exposure": self.exposures} if self._details else {}
        return {"observer": observers, "target": targets, **details}

    def _need_details(self, name: str) -> None:
        if not self._details:
            raise ValueError(f"{name} need a Sight with details=True")


class Hearings(_Lists[_native.Hearings]):
    """Who hears what: `hearings[listener]` lists the noises, as indices. No later frame changes it."""

    def __init__(self, native: _native.Hearings, origin: Point, ids: Ids) -> None:
        super().__init__(native)
        self._origin, self._listener_ids = origin, ids

    @property
    def listener_count(self) -> int:
        """The number of listeners, each of whom has a list."""
        return self._row_count

    @property
    def noise_count(self) -> int:
        """The number of noises in the frame."""
        return self._column_count

    @property
    def listeners(self) -> NDArray[np.int32]:
        """The listener of each pair."""
        return self._rows

    @property
    def noises(self) -> NDArray[np.int32]:
        """The noise of each pair."""
        return self._indices

    @cached_property
    def strengths(self) -> NDArray[np.float32]:
        """For each pair, from 1 at the noise down to 0 at the end of its reach."""
        return read_only(self._native.strengths())

    def to_columns(self) -> dict[str, NDArray[Any]]:
        """`listener`, `noise` and `strength`: the columns of a DataFrame. Listeners are ids, if they have any."""
        listeners = _by_id(self.listeners, self._listener_ids)
        return {"listener": listeners, "noise": self.noises, "strength": self.strengths}

"""Events, memory and awareness."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import ZERO, Point, count, expect, to_world
from ._frames import listener_arrays, sight_arrays
from ._inputs import Listeners, Sight
from ._results import Hearings, Sightings


class EventKind(IntEnum):
    """What changed between an observer and a target."""

    GAINED = 0
    """The target came into sight."""
    LOST = 1
    """The target went out of sight, or either of the two was removed."""
    FORGOTTEN = 2
    """The target has been out of sight for longer than the memory lasts, or the observer was removed."""


@dataclass(frozen=True, eq=False, slots=True)
class Events:
    """What changed in one tick, as arrays with one row an event. Observers and targets are ids."""

    kind: NDArray[np.uint8]
    observer: NDArray[np.uint64]
    target: NDArray[np.uint64]

    def of(self, kind: EventKind) -> "Events":
        """Only the events of one kind."""
        rows = self.kind == EventKind(kind)
        return Events(self.kind[rows], self.observer[rows], self.target[rows])

    def to_columns(self) -> dict[str, NDArray[Any]]:
        """The columns of a DataFrame, with each kind as `gained`, `lost` or `forgotten`."""
        names = np.array([kind.name.lower() for kind in EventKind])
        return {"kind": names[self.kind], "observer": self.observer, "target": self.target}

    def __len__(self) -> int:
        return len(self.kind)


@dataclass(frozen=True, slots=True)
class Contact:
    """What an observer knows of a target: whether it is in sight, and where and when it was last seen."""

    target: int
    visible: bool
    position: Point
    time: float
    awareness: float


@dataclass(frozen=True, slots=True)
class LastHeard:
    """The strongest noise of the last tick in which a listener heard any. `source` is the id of its maker."""

    position: Point
    time: float
    kind: int
    strength: float
    source: int | None


@dataclass(frozen=True, slots=True)
class Awareness:
    """How awareness of a target, from 0 to 1, changes in a second.

    In sight it rises by `rise * exposure / (1 + distance / half_distance)`. Out of sight it falls by `decay`.
    """

    rise: float
    decay: float
    half_distance: float = math.inf


class Tracker:
    """Turns each tick's results into events, memory and awareness.

    It knows agents by their ids, so they may be added, removed and reordered between ticks. `copy.copy` gives a
    tracker that goes on from the same history, as a snapshot to roll back to.
    """

    def __init__(self, memory: float, *, awareness: Awareness | None = None) -> None:
        """It remembers for `memory` seconds, which may be infinite. With `awareness`, frames need `details=True`."""
        rates = None if awareness is None else (awareness.rise, awareness.decay, awareness.half_distance)
        self._native = _native.Tracker(memory, rates)
        self._origin: Point | None = None

    def see(self, time: float, sight: Sight, sightings: Sightings) -> None:
        """Takes in what `Engine.see` found for `sight` at `time`, in seconds."""
        expect("sightings", sightings, Sightings)
        self._check_origin(sightings._origin)
        self._native.see(time, sight_arrays(sight, sightings._origin), sightings._native)
        self._origin = sightings._origin

    def hear(self, time: float, listeners: Listeners, hearings: Hearings) -> None:
        """Takes in what `Engine.hear` found for `listeners` at `time`, in seconds."""
        expect("hearings", hearings, Hearings)
        self._check_origin(hearings._origin)
        self._native.hear(time, listener_arrays(listeners, hearings._origin), hearings._native)
        self._origin = hearings._origin

    def events(self) -> Events:
        """What changed in the last call of `see`: for the removed observers, and then in the observers' order."""
        return Events(*self._native.events())

    def contacts(self, observer: int) -> list[Contact]:
        """The targets that the observer with this id sees, then those that it remembers."""
        return [
            Contact(target, visible, to_world(position, self._origin or ZERO), time, awareness)
            for target, visible, position, time, awareness in self._native.contacts(count("observer", observer))
        ]

    def contact(self, observer: int, target: int) -> Contact | None:
        """What one observer knows of one target, by their ids."""
        return next((contact for contact in self.contacts(observer) if contact.target == target), None)

    def last_heard(self, listener: int) -> LastHeard | None:
        """What the listener with this id last heard, unless it has forgotten."""
        heard = self._native.last_heard(count("listener", listener))
        return heard and LastHeard(to_world(heard[0], self._origin or ZERO), *heard[1:])

    def __copy__(self) -> Self:
        copy = object.__new__(type(self))
        copy._native, copy._origin = self._native.copy(), self._origin
        return copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def _check_origin(self, origin: Point) -> None:
        if self._origin not in (None, origin):
            raise ValueError(f"scene.origin is {origin}, but must be {self._origin}, as in the tracker's other ticks")

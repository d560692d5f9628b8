"""Recordings of moving crowds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import lifted
from ._inputs import Observers, Targets
from ._level import Level, LevelOptions, warn_of_degrees
from ._scene import Scene


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    """Everyone who is present at one moment."""

    number: int
    time: float
    """In seconds."""
    id: NDArray[np.uint64]
    """The file's id where it is a plain whole number, and otherwise a hash of its text."""
    name: list[str]
    """The ids as text."""
    position: NDArray[np.float64]
    """In metres, or the file's degrees: (N, 3) with z up if the file has eye heights, and otherwise (N, 2)."""
    forward: NDArray[np.float64]
    """The level unit vectors along which people face, in the same shape."""

    def observers(self, full_fov_degrees: ArrayLike, range: ArrayLike) -> Observers:
        """These people's eyes, with their ids."""
        return Observers(self.position, self.forward, full_fov_degrees, range, id=self.id)

    def targets(self, body_radius: ArrayLike, *, body_below: ArrayLike = 1.6, body_above: ArrayLike = 0.12) -> Targets:
        """These people with bodies, which reach `body_below` under their eyes and `body_above` over them."""
        return Targets(self.position, body_radius=body_radius, body_below=body_below, body_above=body_above, id=self.id)

    def to_columns(self) -> dict[str, NDArray[Any]]:
        """`frame`, `time`, `id`, `x`, `y`, `fx`, `fy` and in 3D `z` and `fz`: the columns of a DataFrame."""
        columns = {"frame": np.full(len(self), self.number), "time": np.full(len(self), self.time), "id": self.id}
        columns |= zip(("x", "y", "z"), self.position.T, strict=False)
        return columns | dict(zip(("fx", "fy", "fz"), self.forward.T, strict=False))

    def __len__(self) -> int:
        return len(self.id)


class Recording:
    """A PeTrack, ETH/UCY, JuPedSim or CSV recording. Each loop over it streams its frames from the file, in order."""

    frames_total: int
    frame_rate: float
    """How far the frame number advances in a second."""
    frame_rate_is_assumed: bool
    """Whether nothing states the rate, so that it is taken to be 25."""
    has_eye_heights: bool
    is_geographic: bool
    """Whether positions are longitude and latitude, for `Level.project`. Opening such a file warns."""
    geometry_wkt: str | None
    """The walkable area, if the file holds one."""

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        columns: Sequence[str] | None = None,
        unit: Literal["m", "cm", "mm"] | None = None,
        frame_rate: float | None = None,
        smoothing: float = 1.0,
    ) -> None:
        """Opens the file and checks its values. What is set here wins over what the file says.

        `columns` names a text file's columns from the left, with "_" to skip one. `smoothing` is the span of motion, in
        seconds, that gives a heading.
        """
        self._arguments = path, columns, unit, frame_rate, smoothing
        self._unread = [_native.Recording(*self._arguments)]
        vars(self).update(self._unread[0].facts())
        if self.is_geographic:
            warn_of_degrees(path)

    def scene(self, **options: Unpack[LevelOptions]) -> Scene:
        """The scene of the file's walkable area, or else an empty one with its origin near the first frame."""
        if self.geometry_wkt is not None:
            return Level.from_wkt(self.geometry_wkt, **options).scene()
        first = next(iter(self), None)
        return Scene(up="z", origin=None if first is None else _native.origin_near(lifted(first.position)))

    def __iter__(self) -> Iterator[Frame]:
        stream = self._unread.pop() if self._unread else _native.Recording(*self._arguments)
        while frame := stream.next_frame():
            position, heading = frame.pop("position"), frame.pop("heading")
            if self.has_eye_heights:
                yield Frame(**frame, position=position, forward=lifted(heading))
            else:
                yield Frame(**frame, position=position[:, :2], forward=heading)

    def __len__(self) -> int:
        return self.frames_total

    def __repr__(self) -> str:
        return f"<Recording of {self.frames_total} frames in {3 if self.has_eye_heights else 2}D>"

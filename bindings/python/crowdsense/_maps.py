"""Isovist measures, floors and their maps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import bits, expect, read_only, shaped
from ._frames import noise_arrays, set_arrays, target_arrays
from ._geometry import Geometry
from ._inputs import Noises, Observers, Targets
from ._level import Level
from ._numbers import number, typed
from ._occluder import Occluder, occluder_list
from ._scene import Scene
from ._worlds import Arrays

Measure = Literal[
    "area",
    "perimeter",
    "occlusivity",
    "drift",
    "min_radial",
    "max_radial",
    "connectivity",
    "coverage",
    "signs",
    "received",
]

_COUNTS = ("connectivity", "coverage", "signs")


@dataclass(frozen=True, eq=False, slots=True)
class IsovistMeasures:
    """The size and the shape of what each observer sees of the level plane through its eye."""

    area: NDArray[np.float32]
    perimeter: NDArray[np.float32]
    occlusivity: NDArray[np.float32]
    """The length of the edges that lie along a sight line behind a corner, without the cone's own sides."""
    drift: NDArray[np.float32]
    """The distance from the eye to the centroid."""
    min_radial: NDArray[np.float32]
    """The least distance from the eye to the outline, without the cone's own sides."""
    max_radial: NDArray[np.float32]

    def to_columns(self) -> dict[str, NDArray[np.float32]]:
        """The columns of a DataFrame, with a row for each observer."""
        return {field.name: getattr(self, field.name).ravel() for field in fields(self)}


class Floor:
    """The spots of a floor: the centres of a grid's square cells, less those where nobody can stand."""

    spots: NDArray[np.float64]
    """(N, 3), in the order of their cells."""
    cells: NDArray[np.uint32]
    """Each spot's flat index in an array shaped `counts`."""
    counts: tuple[int, int]
    """The number of cells along each plan axis."""
    bounds: NDArray[np.float64]
    """The lowest and the highest corner of the grid, in plan coordinates."""

    def __init__(self, scene: Scene, window: ArrayLike, spacing: float, height: float = 1.6) -> None:
        """A spot every `spacing` between the two corners of `window`, in plan coordinates, at `height`.

        The scene gives the up axis and any ground. The floor serves every scene with that axis.
        """
        expect("scene", scene, Scene)
        scene._check_up("floors")
        corners = shaped("window", typed("window", window, np.float64), (2, 2)).tolist()
        self._adopt(scene, _native.Floor(str(scene.up), corners, number("spacing", spacing), number("height", height)))

    @classmethod
    def of_level(
        cls, scene: Scene, level: Level, spacing: float, height: float = 1.6, *, window: ArrayLike | None = None
    ) -> Self:
        """The spots at which one can stand in a level, or in a `window` of it.

        It leaves out those outside a plan's walkable area, in a grid's walls and trees, and in or on solids. On a
        raster, give a `height` over its top, and then drape the floor.
        """
        expect("scene", scene, Scene)
        expect("level", level, Level)
        if scene.up != level.up:
            raise ValueError(f"scene.up is {scene.up!r}, but must be the level's, {level.up!r}")
        floor = cls(
            scene, np.delete(level.bounds, "xyz".index(level.up), axis=1) if window is None else window, spacing, height
        )
        return floor._with(floor._native.walkable(level._native))

    def without_solids(self, occluders: Iterable[Occluder]) -> Self:
        """A floor without the spots that lie inside these polygons and closed meshes, or on any of their surfaces."""
        return self._with(self._native.without_solids(occluder_list(occluders)))

    def within(self, rings: Iterable[ArrayLike] | Geometry) -> Self:
        """A floor of the spots in a walkable area: an outline and then any holes, or a Shapely polygon."""
        polygon = Occluder.polygon(rings)
        lines = np.split(polygon.vertices, np.cumsum(polygon.indices[:-1], dtype=np.int64))
        return self._with(self._native.within([ring.tolist() for ring in lines]))

    def draped(self, lift: float, *, mask: int = 0xFFFF_FFFF) -> Self:
        """A floor whose spots are `lift` over the first surface of `mask` below these. Those with none are left out."""
        return self._with(self._native.draped(self._scene._native, bits("mask", mask), number("lift", lift)))

    def to_grid(self, values: ArrayLike) -> NDArray[np.float64]:
        """A value for each spot as an array shaped `counts`, with NaN where there is no spot."""
        grid = np.full(self.counts, np.nan)
        grid.flat[self.cells] = shaped("values", typed("values", values, np.float64), (len(self),))
        return grid

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        return f"<Floor of {len(self)} spots in {self.counts[0]} by {self.counts[1]} cells>"

    def _with(self, native: _native.Floor) -> Self:
        floor = object.__new__(type(self))
        floor._adopt(self._scene, native)
        return floor

    def _adopt(self, scene: Scene, native: _native.Floor) -> None:
        vars(self).update(native.facts())
        self._scene, self._native, self.spots, self.cells = scene, native, read_only(self.spots), read_only(self.cells)


class FloorMaps(Mapping[str, NDArray[Any]]):
    """For each measure's name, its value at each of the floor's spots. `Picture.floor_map` draws one."""

    def __init__(self, scene: Scene, floor: Floor, maps: list[_native.FloorMap]) -> None:
        self.floor, self._scene, self._native = floor, scene, {each.measure(): each for each in maps}
        self._values = {
            name: read_only(each.values().astype(np.int32 if name in _COUNTS else np.float32))
            for name, each in self._native.items()
        }

    def to_columns(self) -> dict[str, NDArray[Any]]:
        """The columns of a DataFrame: `x`, `y`, `z` and each measure."""
        return dict(zip("xyz", self.floor.spots.T, strict=True)) | self._values

    def __getitem__(self, measure: str) -> NDArray[Any]:
        return self._values[measure]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"<FloorMaps of {', '.join(self)} at {len(self.floor)} spots>"


def map_sets(
    observers: Observers | None, signs: Targets | None, bodies: Targets | None, noises: Noises | None
) -> Arrays:
    """What a map is given, as the compiled half reads it."""
    return {
        "observers": None if observers is None else set_arrays("observers", observers, Observers),
        "signs": None if signs is None else target_arrays("signs", signs),
        "bodies": None if bodies is None else target_arrays("bodies", bodies),
        "noises": None if noises is None else noise_arrays(noises, {"position": None, "batch": None}),
    }

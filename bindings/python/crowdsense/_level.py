"""Levels from files, and from the geometry of other packages."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Axis, Point, bits, bounds, check_options, lifted, points, warn
from ._geometry import Geometry, to_geojson, to_wkt
from ._numbers import count, plain
from ._occluder import Occluder
from ._scene import Scene


class LevelOptions(TypedDict, total=False):
    scale: float | None
    up: Axis | None
    wall_height: float | None
    coordinates: Literal["metres", "degrees"] | None
    osm_rules: bool
    layers: Mapping[str, int]
    transmission: Mapping[str, float]
    transparency: Mapping[str, float]


def level_settings(options: LevelOptions) -> dict[str, Any]:
    check_options(options, LevelOptions)
    layers = [(name, bits(f"layers[{name!r}]", value)) for name, value in options.get("layers", {}).items()]
    settings = {
        "scale": None,
        "up": None,
        "wall_height": None,
        "coordinates": None,
        "osm_rules": True,
        **plain(options),
    }
    shares = {name: list(plain(settings.get(name, {})).items()) for name in ("transmission", "transparency")}
    return settings | shares | {"layers": layers}


def warn_of_degrees(path: str | PathLike[str]) -> None:
    """The engine would take degrees for metres, and everyone would stand on one spot."""
    warn(f"{path} is in longitude and latitude: turn its positions into metres with the project() of a GeoJSON Level")


class Level:
    """A mesh, a floor plan, a grid or terrain. Make one with `read` or a `from_` method, which all take these options:

    - `scale` multiplies every length: 0.01 turns centimetres into metres. By default a DXF plan's unit does.
    - `up` says which axis of a mesh points up; "y" by default. In a plan it is always "z".
    - `wall_height` is for a plan's walls that have none of their own. Without it they block at any height.
    - `coordinates` says whether GeoJSON or WKT is in "metres" or "degrees", whatever it states or seems to be.
    - `osm_rules=False` lets every GeoJSON feature block, whatever OpenStreetMap's tags say that it is.
    - `layers`, `transmission` and `transparency` map the names of parts, in any letter case, to their values.
    """

    # Pickles name the class by this.
    __module__ = "crowdsense"

    format: str
    is_plan: bool
    """Whether it has walls, rather than triangles."""
    up: Axis
    triangles: int
    walls: int
    area: float
    bounds: NDArray[np.float64]
    """The lowest and the highest corner of the box round it."""
    origin: Point
    """A point amid the level, or zero if it is small."""
    parts: list[str]
    """The names of each part, such as "house / window / glass"."""
    warnings: list[str]
    """What was left out or had no effect. Each is also raised as a Python warning."""

    def __init__(
        self, path: str | PathLike[str], text: str | None, options: LevelOptions, is_geojson: bool = False
    ) -> None:
        self._native = _native.Level(path, text, is_geojson, level_settings(options))
        vars(self).update(self._native.facts())
        for warning in self.warnings:
            warn(f"{path}: {warning}")

    @classmethod
    def read(cls, path: str | PathLike[str], **options: Unpack[LevelOptions]) -> Self:
        """Reads OBJ, glTF, GLB, STL, WKT, GeoJSON, DXF, an Esri raster or a Moving AI map, by its extension."""
        return cls(path, None, options)

    @classmethod
    def from_wkt(cls, text: str, **options: Unpack[LevelOptions]) -> Self:
        """Reads a floor plan from well-known text."""
        return cls("the WKT", to_wkt(text), options)

    @classmethod
    def from_geometry(cls, geometry: Geometry, **options: Unpack[LevelOptions]) -> Self:
        """A floor plan whose polygons are the walkable area, with obstacles as holes, and whose lines are walls.

        It takes Shapely geometry, PedPy's `WalkableArea`, JuPedSim's `Geometry`, a GeoSeries, or a list of these.
        """
        return cls("the geometry", to_wkt(geometry), options)

    @classmethod
    def from_geojson(cls, features: Any, **options: Unpack[LevelOptions]) -> Self:
        """A map whose polygons are solid buildings, with their heights and OpenStreetMap's tags.

        It takes GeoJSON as text or as a dict, a GeoDataFrame, anything else with a `__geo_interface__`, or a list.
        """
        return cls("the GeoJSON", to_geojson(features), options, is_geojson=True)

    def occluders(self) -> list[Occluder]:
        """Its occluders, in the level's own coordinates, to which others can be added before a scene is built."""
        return [Occluder._make(**fields) for fields in self._native.occluders()]

    def scene(self) -> Scene:
        """The scene of its occluders, with its up axis and its origin. 2D points lie at a height of 1.6 in it."""
        scene = object.__new__(Scene)
        scene._native = self._native.scene()
        return scene

    def open_seams(self, axis: Axis, ends: "ArrayLike") -> None:
        """Takes out the rim of a WKT walkable area where it lies on the bounds of an axis that is to wrap."""
        self._native = self._native.opened(str(axis), bounds(axis, ends))
        vars(self).update(self._native.facts())

    def part_of(self, occluder: int) -> str | None:
        """The names of the part behind an occluder's id, or None if the level has no such occluder."""
        return self._native.part_of(count("occluder", occluder))

    # Quoted for `help`. With postponed annotations, `get_type_hints` would look for the fields' types in `__module__`.
    def is_wholly_outside(self, position: "ArrayLike") -> bool:
        """Whether all of these (N, 2) or (N, 3) positions miss the level: the usual sign of a wrong unit or axis."""
        return self._native.is_wholly_outside(lifted(points("position", position)))

    def project(self, position: "ArrayLike") -> NDArray[np.float64]:
        """The level's coordinates of (N, 2) or (N, 3) positions. If the file was in degrees, so must they be."""
        given = points("position", position)
        return self._native.project(lifted(given))[:, : given.shape[1]]

    def __getstate__(self) -> bytes:
        """The engine's own versioned form, which needs none of the files that the level was read from."""
        return self._native.save()

    def __setstate__(self, saved: bytes) -> None:
        self._native = _native.Level.load(saved)
        vars(self).update(self._native.facts())

    def __repr__(self) -> str:
        return f"<Level in {self.format}: {self.triangles} triangles and {self.walls} walls>"

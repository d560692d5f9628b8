"""What the user hands over each tick.

These classes only refer to their arrays, and a frame reads and checks them. So one object can serve every tick of a
simulation that updates its arrays in place.

Positions shaped (worlds, N, D) make a batch of separate worlds. The other columns then broadcast to (worlds, N), and
every index, given or returned, counts within its world.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal, Self, TypedDict, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Order = Literal["any", "index", "distance"]
_Indices = NDArray[np.int32]
Predicate = Callable[[_Indices, _Indices], ArrayLike] | Callable[[_Indices, _Indices, _Indices], ArrayLike]
Set = TypeVar("Set", bound=type)

COLUMNS = _native.declared_columns()


def _documented(kind: Set) -> Set:
    """Lists a set's columns in its docstring, in the words of the engine's own declarations."""
    lines = [f"- `{argument}`: {' '.join(doc.split())}" for _, argument, _, doc in COLUMNS[kind.__name__]]
    kind.__doc__ = re.sub(r"\[(.*?)]\(.*?\)", r"\1", "\n".join([inspect.cleandoc(kind.__doc__ or ""), *lines]))
    return kind


@_documented
@dataclass(eq=False, slots=True)
class Observers:
    """The eyes of a frame: one view cone a row. Except for `position` and `id`, one value may stand for all rows.

    Angles are in degrees. None leaves a column at its default. For none in one row, give NaN, or -1 for an index.

    - `position`: (N, 2) or (N, 3), or (worlds, N, D) for a batch of worlds.
    """

    position: ArrayLike
    forward: ArrayLike | None
    full_fov_degrees: ArrayLike
    range: ArrayLike
    _: KW_ONLY
    vertical_full_fov_degrees: ArrayLike | None = None
    camera: ArrayLike | None = None
    up: ArrayLike | None = None
    near: ArrayLike | None = None
    proximity: ArrayLike | None = None
    mask: ArrayLike | None = None
    filter: ArrayLike | None = None
    enabled: ArrayLike | None = None
    awake: ArrayLike | None = None
    priority: ArrayLike | None = None
    world: ArrayLike | None = None
    identity: ArrayLike | None = None
    hold_full_fov_degrees: ArrayLike | None = None
    hold_range: ArrayLike | None = None
    present: ArrayLike | None = None
    rise: ArrayLike | None = None
    decay: ArrayLike | None = None
    id: ArrayLike | None = None


@_documented
@dataclass(eq=False, slots=True)
class Targets:
    """The things that may be seen. Except for `position`, `points` and `id`, one value may stand for all rows.

    A body is an upright capsule, or in 2D a disc. A radius alone gives a ball: a standing person's body also reaches
    about 1.6 m under the eye and 0.12 m over it.

    - `position`: (N, 2) or (N, 3), or (worlds, N, D) for a batch of worlds. A crowd's targets need none.
    - `points`, `owner`: visibility points in place of the position, and the index of each one's target.
    """

    position: ArrayLike | None = None
    _: KW_ONLY
    points: ArrayLike | None = None
    owner: ArrayLike | None = None
    body_radius: ArrayLike | None = None
    body_below: ArrayLike | None = None
    body_above: ArrayLike | None = None
    category: ArrayLike | None = None
    range_factor: ArrayLike | None = None
    normal: ArrayLike | None = None
    contrast: ArrayLike | None = None
    conspicuity: ArrayLike | None = None
    present: ArrayLike | None = None
    world: ArrayLike | None = None
    id: ArrayLike | None = None


class _SightOptions(TypedDict, total=False):
    further_targets: Targets | None
    silhouette: int | None
    silhouette_rows: int | None
    shared: ArrayLike | None
    detections: ArrayLike | None
    predicate: Predicate | None
    nearest: int | None
    order: Order
    details: bool
    vectors: bool


@dataclass(eq=False, slots=True)
class Sight:
    """One frame's observers and targets, and what to report of them. `Sight.crowd` is for a crowd that is both."""

    observers: Observers
    targets: Targets | None
    """None stands for the observers themselves, seen at their eyes."""
    _: KW_ONLY
    is_crowd: bool = False
    """Whether observer i is target i."""
    further_targets: Targets | None = None
    """A second set, such as signs beside a crowd. Their indices go on from the others'.

    If those have ids, so must these."""
    silhouette: int | None = None
    """The number of points, from rim to rim, by which a body is seen. By default only its position counts."""
    silhouette_rows: int | None = None
    """The rows of such points, from the body's lower tip to its upper one. By default there is one, at its position."""
    shared: ArrayLike | None = None
    """(observer, eye) rows: the observer also sees what that other observer's own cone sees."""
    detections: ArrayLike | None = None
    """(observer, target) rows from a sensor of your own. They join the lists, whatever is in the way."""
    predicate: Predicate | None = None
    """Takes the observer and target indices of all visible pairs, and says which to keep. `nearest` comes after.

    In a batch of worlds, it takes the pairs' worlds first. So do the rows of `shared` and `detections`."""
    nearest: int | None = None
    """Keeps each observer's nearest visible targets, nearest first unless `order` is "index"."""
    order: Order = "any"
    """The order of each list. Even "any" is the same for every thread count and back end."""
    details: bool = False
    """Whether to report distances and exposures."""
    vectors: bool = False
    """Whether to report the vector from the eye to each target."""

    @classmethod
    def crowd(cls, observers: Observers, targets: Targets | None = None, **options: Unpack[_SightOptions]) -> Self:
        """One crowd that looks at itself. `targets` gives its members bodies, categories or visibility points."""
        return cls(observers, targets, is_crowd=True, **options)


@_documented
@dataclass(eq=False, slots=True)
class Listeners:
    """The ears of a frame. Except for `position` and `id`, one value may stand for all rows.

    - `position`: (N, 2) or (N, 3), or (worlds, N, D) for a batch of worlds.
    """

    position: ArrayLike
    radius: ArrayLike | None = None
    _: KW_ONLY
    filter: ArrayLike | None = None
    world: ArrayLike | None = None
    id: ArrayLike | None = None
    threshold: ArrayLike | None = None
    masking: ArrayLike | None = None
    identity: ArrayLike | None = None
    present: ArrayLike | None = None


@_documented
@dataclass(eq=False, slots=True)
class Noises:
    """The noises of a frame, each with a radius or a level. Except for `position`, one value may stand for all rows.

    A row lacks a level or a frequency by NaN, and a source by -1.

    - `position`: (N, 2) or (N, 3), or (worlds, N, D) for a batch of worlds.
    - `routes`: whether they also travel round corners and over walls. By default those with a level do.
    """

    position: ArrayLike
    radius: ArrayLike | None = None
    _: KW_ONLY
    kind: ArrayLike | None = None
    source: ArrayLike | None = None
    world: ArrayLike | None = None
    level: ArrayLike | None = None
    frequency: ArrayLike | None = None
    forward: ArrayLike | None = None
    directivity: ArrayLike | None = None
    present: ArrayLike | None = None
    routes: bool | None = None


@_documented
@dataclass(eq=False, slots=True)
class Segments:
    """Segments to test against a scene. Each is open: a surface that an end lies on does not block it.

    - `start`, `end`: (N, 2) or (N, 3), or one point that all share.
    """

    start: ArrayLike
    end: ArrayLike
    _: KW_ONLY
    mask: ArrayLike | None = None
    world: ArrayLike | None = None

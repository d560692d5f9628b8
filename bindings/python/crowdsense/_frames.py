"""A frame's inputs, as the dicts of arrays that the compiled half reads. A small frame spends most of its time here."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import coordinates, expect, points, read_only, shaped, table
from ._inputs import COLUMNS, Listeners, Noises, Observers, Segments, Sight, Targets
from ._numbers import count, flags, numbers, refuse_where, typed
from ._worlds import Arrays, Batch, Joined, check_together, rows_in, spread, world_column

_TYPES: dict[str, type[np.generic]] = {"numbers": np.float32, "integers": np.uint32, "rows": np.int32, "ids": np.uint64}
_REQUIRED = ("full_fov_degrees", "range")
_NOT_GIVEN: Arrays = {
    kind: dict.fromkeys(["points", "owner", "routes", *(field for field, *_ in columns)])
    for kind, columns in COLUMNS.items()
}


@lru_cache(maxsize=256, typed=True)
def _single(name: str, kind: str, value: float) -> NDArray[Any]:
    """A value that all rows share is mostly the same in every tick."""
    return read_only(column(name, kind, value, 1))


def column(name: str, kind: str, value: Any, rows: int, batch: Batch = None) -> NDArray[Any]:
    """One value for each row, or one that all share."""
    if name.endswith(".category") and numbers(name, value).dtype.kind == "b":
        # Unlike a layer, the first category is what true means: that it is noticed, as by default.
        value = np.where(value, 1, 0)
    array = flags(name, value) if kind == "switches" else typed(name, value, _TYPES[kind])
    if kind == "rows":
        refuse_where(name, array, np.less(array, -1), "the index of a row, or -1")
    if kind == "ids":
        return shaped(name, np.atleast_1d(array), batch or (rows,)).reshape(rows)
    if not array.ndim:
        return array
    return spread(name, array, batch) if batch else shaped(name, array, (rows,), ())


def _set_points(name: str, value: ArrayLike, *others: Any) -> tuple[NDArray[Any], Batch]:
    """A set's (N, 2) or (N, 3) points, and the batch that they came as."""
    array = numbers(name, value)
    if array.ndim >= 3:
        worlds, agents, width = shaped(name, array, (None, None, 2), (None, None, 3)).shape
        return coordinates(array.reshape(worlds * agents, width)), (worlds, agents)
    return coordinates(array if array.ndim == 2 and array.shape[1] in (2, 3) else points(name, array, *others)), None


def set_arrays(name: str, given: Any, kind: type, *others: Any) -> Arrays:
    """A set's positions and columns. An empty set is as wide as the `others`."""
    expect(name, given, kind)
    return _columns(name, given, kind, *_set_points(f"{name}.position", given.position, *others))


def _columns(name: str, given: Any, kind: type, position: NDArray[Any], batch: Batch, present: Any = None) -> Arrays:
    """`present` counts unless the set has its own."""
    present = present if getattr(given, "present", None) is None else given.present
    arrays: Arrays = _NOT_GIVEN[kind.__name__] | {"position": position, "batch": batch}
    arrays["batches"] = [(name, *batch)] if batch else []
    for field, argument, values, _ in COLUMNS[kind.__name__]:
        if (value := getattr(given, argument)) is None and argument not in _REQUIRED:
            continue
        if values == "vectors":
            arrays[field] = _vectors(f"{name}.{argument}", value, arrays, 3 if field == "up" else position.shape[1])
        elif type(value) in (float, int, bool) and values != "ids":
            arrays[field] = _single(f"{name}.{argument}", values, value)
        else:
            try:
                arrays[field] = column(f"{name}.{argument}", values, value, len(position), batch)
            except ValueError:
                # An absent row may hold what fits no integer.
                if present is None or np.shape(present) != numbers(f"{name}.{argument}", value).shape:
                    raise
                arrays[field] = column(f"{name}.{argument}", values, np.where(present, value, 0), len(position), batch)
    if batch:
        arrays["world"] = world_column(name, given.world, batch)
    return arrays


def _vectors(name: str, value: Any, arrays: Arrays, width: int) -> NDArray[Any]:
    """A direction for each row of a set, or one that all share."""
    vectors, rows = numbers(name, value), len(arrays["position"])
    try:
        if arrays["batch"] and vectors.ndim > 1:
            vectors = spread(name, shaped(name, vectors, (None, width), (None, None, width)), (*arrays["batch"], width))
        if vectors.shape != (rows, width):
            vectors = shaped(name, vectors if vectors.size else vectors.reshape(0, width), (rows, width), (width,))
    except ValueError:
        each, dimensions = arrays["batch"] or (rows,), arrays["position"].shape[1]
        raise ValueError(
            f"{name} has the shape {vectors.shape}, but must be vectors shaped {(*each, width)}, or {(width,)} for "
            f"one that all share, since the positions are shaped {(*each, dimensions)}: points in {dimensions}D"
        ) from None
    return coordinates(vectors)


def target_arrays(name: str, targets: Targets, *others: Any, crowd: Arrays | None = None) -> Arrays:
    """The targets of a `crowd` of observers are where those are, unless they say otherwise."""
    expect(name, targets, Targets)
    if crowd and targets.position is None:
        arrays = _columns(name, targets, Targets, crowd["position"], crowd["batch"], crowd["present"])
    else:
        arrays = set_arrays(name, targets, Targets, *others)
    if (targets.points is None) != (targets.owner is None):
        raise ValueError(f"{name}.points and {name}.owner must be given together")
    if targets.points is not None:
        seen_at, batch = _set_points(f"{name}.points", targets.points, arrays["position"])
        if (batch and batch[0]) != (arrays["batch"] and arrays["batch"][0]):
            raise ValueError(f"{name}.points must have the worlds of {name}.position as its first axis, or neither")
        owner = column(f"{name}.owner", "integers", targets.owner, len(seen_at), batch)
        if batch:
            owner = rows_in(f"{name}.owner", owner, world_column(name, None, batch), arrays["batch"], batch)
            arrays["batches"].insert(0, (f"{name}.points", *batch))
        arrays["points"], arrays["owner"] = seen_at, owner
    return arrays


def _pairs(name: str, value: ArrayLike, first: Arrays, second: Arrays) -> NDArray[np.uint32]:
    """Pairs of rows. In a batch, each comes after its world."""
    if not (first["batch"] or second["batch"]):
        return table(name, value, np.uint32, 2)
    world, a, b = table(name, value, np.uint32, 3).T
    return np.column_stack([rows_in(name, a, world, first["batch"]), rows_in(name, b, world, second["batch"])])


def sight_arrays(sight: Sight) -> Arrays:
    expect("sight", sight, Sight)
    others = getattr(sight.observers, "forward", None), getattr(sight.targets, "position", None)
    observers, targets = set_arrays("observers", sight.observers, Observers, *others), None
    if sight.targets is not None:
        crowd = observers if sight.is_crowd else None
        targets = target_arrays("targets", sight.targets, observers["position"], crowd=crowd)
        if observers["batch"] or targets["batch"]:
            check_together(observers=observers, targets=targets)
    seen, further = targets or observers, None
    if sight.further_targets is not None:
        further = target_arrays("further_targets", sight.further_targets, observers["position"])
        if bool(seen["batch"]) != bool(further["batch"]):
            raise _unlike_the_targets(further, seen)
        check_together(observers=observers, targets=seen if seen["batch"] else observers, further_targets=further)
        seen = _joined(seen, further)
    if observers["identity"] is not None and observers["world"] is not None:
        _link("observers", "identity", observers, seen)
    rows = sight.silhouette_rows
    return {
        "observers": observers,
        "targets": targets,
        "further_targets": further,
        "silhouette": None if sight.silhouette is None else count("silhouette", sight.silhouette, least=1),
        "silhouette_rows": None if rows is None else count("silhouette_rows", rows, least=1),
        "is_crowd": bool(sight.is_crowd),
        "shared": None if sight.shared is None else _pairs("shared", sight.shared, observers, observers),
        "detections": None if sight.detections is None else _pairs("detections", sight.detections, observers, seen),
        "answers": None,
        "nearest": None if sight.nearest is None else count("nearest", sight.nearest),
        "order": str(sight.order),
        "details": bool(sight.details),
        "vectors": bool(sight.vectors),
    }


def _link(name: str, field: str, arrays: Arrays, to: Arrays) -> None:
    """Turns a column of indices that count within their worlds into rows of another set."""
    arrays[field] = rows_in(f"{name}.{field}", arrays[field], arrays["world"], to["batch"], arrays["batch"])


def _unlike_the_targets(further: Arrays, targets: Arrays) -> ValueError:
    rows, width = further["position"].shape
    if targets["batch"] is None:
        return ValueError(
            f"further_targets.position must have no axis of worlds, as the targets have none: (M, {width})"
        )
    return ValueError(
        "further_targets.position must have worlds as its first axis, as the targets do: to put these in every world, "
        f"use np.broadcast_to(position, {(targets['batch'][0], rows, width)})"
    )


def sight_sets(sight: Arrays) -> tuple[Arrays, Arrays]:
    """The observers, and all that they may see."""
    (observers, targets), further = first_sets(sight), sight["further_targets"]
    return observers, targets if further is None else _joined(targets, further)


def _joined(first: Arrays, further: Arrays) -> Arrays:
    """What results need to know of the targets and the further targets, as one set."""
    sets = first, further
    position = np.empty((len(first["position"]) + len(further["position"]), 0))
    joined = {"position": position, "batch": first["batch"] and Joined.of(first["batch"], further["batch"])}
    for field, values in (
        ("id", np.arange(len(position), dtype=np.uint64)),
        ("world", np.zeros(len(position), np.uint32)),
    ):
        for arrays, part in zip(sets, np.split(values, [len(first["position"])]), strict=True):
            part[:] = part if arrays[field] is None else arrays[field]
        joined[field] = None if first[field] is None and further[field] is None else values
    return joined


def first_sets(sight: Arrays) -> tuple[Arrays, Arrays]:
    """The observers and the targets, but not the further ones.

    In a crowd, the targets take the observers' ids and worlds by default.
    """
    observers, targets = sight["observers"], sight["targets"]
    if targets is not None and sight["is_crowd"]:
        targets = targets | {field: observers[field] for field in ("id", "world") if targets[field] is None}
    return observers, targets or observers


def keep(fields: tuple[str, ...], *sets: Arrays | None) -> None:
    """Replaces columns with copies that the user's next tick cannot change."""
    for arrays in filter(None, sets):
        arrays.update({field: arrays[field].copy() for field in fields if arrays.get(field) is not None})


def noise_arrays(noises: Noises, ears: Arrays) -> Arrays:
    sounds = set_arrays("noises", noises, Noises, ears["position"])
    if sounds["radius"] is None:
        if sounds["level"] is None:
            raise ValueError("noises must have a radius or a level")
        level = numbers("noises.level", noises.level)
        refuse_where("noises.level", level, np.isnan(level), "a number, since there is no radius")
    if not isinstance(noises.routes, int | np.bool_ | np.integer | None):
        raise TypeError(f"noises.routes is {noises.routes!r}, but must be True, False or None, for all the noises")
    sounds["routes"] = None if noises.routes is None else bool(noises.routes)
    if ears["batch"] or sounds["batch"]:
        check_together(listeners=ears, noises=sounds)
        if sounds["source"] is not None and sounds["world"] is not None:
            _link("noises", "source", sounds, ears)
        if ears["identity"] is not None and ears["world"] is not None:
            _link("listeners", "identity", ears, ears)
    return sounds


def hearing_arrays(listeners: Listeners, noises: Noises) -> tuple[Arrays, Arrays]:
    ears = set_arrays("listeners", listeners, Listeners, getattr(noises, "position", None))
    return ears, noise_arrays(noises, ears)


def segment_arrays(segments: Segments) -> Arrays:
    expect("segments", segments, Segments)
    start, end = numbers("segments.start", segments.start), numbers("segments.end", segments.end)
    batch: Batch = None
    if 3 in (start.ndim, end.ndim):
        try:
            worlds, each, width = np.broadcast_shapes(start.shape, end.shape)
        except ValueError:
            raise ValueError(f"segments.end has the shape {end.shape}, which does not fit {start.shape}") from None
        for name, ends in (("segments.start", start), ("segments.end", end)):
            shaped(name, ends, (*ends.shape[:-1], width))
        start, end = (spread("segments", ends, (worlds, each, width)) for ends in (start, end))
        batch = worlds, each
    start = points("segments.start", start, end)
    end = points("segments.end", end, start)
    rows, width = len(end if len(start) == 1 else start), start.shape[1]
    shaped("segments.end", end, (rows, width), (1, width))
    arrays = _columns("segments", segments, Segments, np.empty((rows, 0)), batch)
    arrays["position"], arrays["points"] = (coordinates(it if len(it) == rows else it[0]) for it in (start, end))
    return arrays

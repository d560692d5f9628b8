"""Builds the graph of a run."""

from __future__ import annotations

import pickle
from collections.abc import Collection
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import delayed
from numpy.typing import ArrayLike

from .._arrays import expect, shaped, table
from .._native import DEFAULT_PAIR_LIMIT
from .._numbers import count, numbers, refuse_where
from .._scene import Scene
from ._job import KEYS, NORMAL_COLUMNS, OBSERVER_COLUMNS, TARGET_COLUMNS, UP_COLUMNS, Job, only_present
from ._tiles import TILE_COLUMNS, Tiling, refuse_wrap

_COLUMNS = OBSERVER_COLUMNS + UP_COLUMNS + TARGET_COLUMNS + NORMAL_COLUMNS


def see(
    scene: Scene,
    crowd: dd.DataFrame,
    *,
    tile_size: float | None = None,
    points: ArrayLike | None = None,
    further_targets: pd.DataFrame | None = None,
    silhouette: int | None = None,
    silhouette_rows: int | None = None,
    nearest: int | None = None,
    details: bool = False,
    threads: int = 1,
    pair_limit: int = DEFAULT_PAIR_LIMIT,
    **shared: float,
) -> dd.DataFrame:
    """Who sees whom in a partitioned crowd: the pairs that one engine finds when given the rows in order of id.

    `crowd` has the columns `id`, `x`, `y`, `fx`, `fy`, in 3D `z` and `fz`, and `full_fov_degrees` (or `fov`) and
    `range`. It may have `near`, `proximity`, `mask`, `filter`, `enabled`, `awake`, `present`, `world`, `category`,
    `range_factor`, `body_radius`, `body_below`, `body_above`, `vertical_full_fov_degrees` (or `vertical_fov`),
    `camera`, `up_x`, `up_y`, `up_z`, `contrast`, `conspicuity`, and the normal `nx`, `ny`, `nz`. A keyword such as
    `range=20` gives all rows one value.

    `further_targets` is a small pandas DataFrame of things that stand in every frame, such as signs. It has `id`, the
    position and any columns of a target. Its normal may be `fx`, `fy`, `fz`. With `category=0` only they are listed.

    The work is split by `frame`, which may be the index, and by `world`, if it has them. With `tile_size` it is split
    by square tiles too. `points` are the offsets of everyone's visibility points from their position. `threads` and
    `pair_limit` are those of each task's engine.

    The result is lazy and partitioned. It has `frame` and `world` if the crowd does, the ids `observer` and `target`,
    and with `details`, `distance` and `exposure`.
    """
    expect("scene", scene, Scene)
    is_by_frame = isinstance(crowd, dd.DataFrame) and crowd.index.name == "frame" and crowd.known_divisions
    crowd, axes = _select(crowd, shared)
    groups = [key for key in KEYS if key in crowd.columns] + (TILE_COLUMNS if tile_size is not None else [])
    if not groups:
        raise ValueError("crowd has no `frame` or `world` to split it by, so it needs a tile_size")
    offsets = None if points is None else table("points", points, np.float64, len(axes))
    if offsets is not None:
        refuse_where("points", offsets, ~np.isfinite(offsets), "finite")
    further = None if further_targets is None else _select_further(further_targets, axes, crowd.dtypes["id"])
    job = Job(
        axes,
        groups,
        offsets,
        further,
        (silhouette, silhouette_rows),
        nearest,
        details,
        count("threads", threads, least=1),
        pair_limit,
    )

    if tile_size is not None:
        refuse_wrap(scene)
        tiling = Tiling.of(crowd, scene, axes, offsets, further, tile_size)
        crowd = crowd.map_partitions(tiling.spread, meta=tiling.spread(crowd._meta))
    elif is_by_frame:
        # The optimiser may merge files, so the partitions are settled before they are checked.
        crowd = crowd.optimize()
    if tile_size is not None or not (is_by_frame and _has_whole_frames(crowd)):
        crowd = crowd.shuffle(groups, ignore_index=True)
    # As one key of the graph, it reaches each worker once, with the doors as they are now.
    pickled = delayed(pickle.dumps(scene), pure=True, traverse=False)
    pairs: dd.DataFrame = crowd.map_partitions(job.run, pickled, meta=job.pairs(crowd._meta, scene))
    return pairs


def _has_whole_frames(crowd: dd.DataFrame) -> bool:
    """Whether no frame spans two partitions. Known divisions do not promise that: Parquet files may share an end."""
    spans = crowd.map_partitions(_span, meta=_span(crowd._meta)).compute()
    return bool((spans["last"].to_numpy()[:-1] < spans["first"].to_numpy()[1:]).all())


def _span(table: pd.DataFrame) -> pd.DataFrame:
    ends = table["frame"].drop_duplicates().sort_values(ignore_index=True)
    return pd.DataFrame({"first": ends.head(1).array, "last": ends.tail(1).array})


def _select(crowd: dd.DataFrame, shared: dict[str, float]) -> tuple[dd.DataFrame, list[str]]:
    """Only the columns that the engine reads, so that no other is shuffled, and the names of the axes."""
    if not isinstance(crowd, dd.DataFrame):
        raise TypeError(f"crowd must be a Dask DataFrame, not a {type(crowd).__module__}.{type(crowd).__name__}")
    for name, value in shared.items():
        if name not in _COLUMNS:
            raise TypeError(f"{name!r} is neither an option nor one of the columns {', '.join(_COLUMNS)}")
        shaped(name, numbers(name, value), ())
    crowd = crowd.reset_index(drop=crowd.index.name not in ("frame", "id") or crowd.index.name in crowd.columns)
    for short, name in (("fov", "full_fov_degrees"), ("vertical_fov", "vertical_full_fov_degrees")):
        crowd = crowd if name in crowd.columns else crowd.rename(columns={short: name})
    crowd = only_present(crowd.assign(**shared) if shared else crowd)
    axes = ["x", "y", "z"] if "z" in crowd.columns else ["x", "y"]
    needed = ["id", *axes, *(f"f{axis}" for axis in axes), "full_fov_degrees", "range"]
    _require("crowd", crowd.columns, needed, UP_COLUMNS, NORMAL_COLUMNS[: len(axes)])
    return crowd[[name for name in crowd.columns if name in ("frame", *needed, *_COLUMNS)]], axes


def _select_further(further: pd.DataFrame, axes: list[str], id_type: Any) -> pd.DataFrame:
    """The columns that the engine reads, with ids of a type that holds the crowd's too."""
    if not isinstance(further, pd.DataFrame):
        raise TypeError(f"further_targets must be a pandas DataFrame, not {type(further).__name__}")
    if "frame" in further or ("z" in further and "z" not in axes):
        raise ValueError("further_targets must have no `frame`, and no `z` unless the crowd has one")
    further = only_present(further).reset_index(drop=further.index.name != "id" or "id" in further)
    if "nx" not in further:
        further = further.rename(columns={f"f{axis}": f"n{axis}" for axis in axes})
    _require("further_targets", further.columns, ["id", *axes], NORMAL_COLUMNS[: len(axes)])
    further = further[[name for name in further if name in ("id", *axes, "world", *TARGET_COLUMNS, *NORMAL_COLUMNS)]]
    return (
        further
        if further["id"].dtype == id_type
        else further.astype({"id": _common_type(further["id"].dtype, id_type)})
    )


def _common_type(*types: Any) -> Any:
    return "int64" if all(isinstance(each, np.dtype) and np.can_cast(each, np.int64) for each in types) else "string"


def _require(name: str, columns: Collection[Any], needed: list[str], *vectors: tuple[str, ...]) -> None:
    """Each of the `vectors` must have all its columns or none."""
    needed = [*needed, *(part for vector in vectors if any(part in columns for part in vector) for part in vector)]
    if missing := [column for column in needed if column not in columns]:
        raise ValueError(f"{name} lacks {', '.join(missing)}; it has {', '.join(map(str, columns))}")

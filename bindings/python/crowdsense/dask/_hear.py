"""Hearing, split by frames, worlds and tiles."""

from __future__ import annotations

import itertools
import math
import pickle
from dataclasses import dataclass
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import delayed
from numpy.typing import NDArray

from .._arrays import expect
from .._engine import Engine
from .._inputs import Listeners, Noises
from .._native import DEFAULT_PAIR_LIMIT
from .._numbers import count
from .._scene import Scene
from ._job import KEYS, describe, name_row, only_present, scene_of, values
from ._tiles import TILE_COLUMNS, refuse_wrap

# Listeners and noises are shuffled as one table, in which each has a neutral value for the other's columns.
_LISTENER_COLUMNS = {"hearing": 0.0, "filter": 0xFFFF_FFFF, "threshold": 0.0, "masking": math.inf}
_NOISE_COLUMNS = {"radius": 0.0, "kind": 1, "level": math.nan, "frequency": math.nan, "directivity": 0.0}
_NOISE_COLUMNS |= {f"f{axis}": 0.0 for axis in "xyz"} | {f"source_{axis}": math.nan for axis in "xyz"}
_COLUMNS = _LISTENER_COLUMNS | _NOISE_COLUMNS


def hear(
    scene: Scene,
    listeners: dd.DataFrame,
    noises: dd.DataFrame,
    *,
    tile_size: float | None = None,
    routes: bool | None = None,
    threads: int = 1,
    pair_limit: int = DEFAULT_PAIR_LIMIT,
) -> dd.DataFrame:
    """Who hears what in partitioned tables: the pairs that one engine finds when given the rows in order of id.

    Both have the columns `id`, `x`, `y` and in 3D `z`, and may have `present`. `listeners` may have `hearing` (their
    radius), `filter`, `threshold` and `masking`. `noises` have a `radius` or a `level`, and may have `kind`,
    `frequency`, a forward `fx`, `fy`, `fz`, `directivity` and `source`, the id of the listener who made it. The work is
    split by `frame` and `world`, if both have them, and with `tile_size` by square tiles too.

    The result is lazy and partitioned. It has `frame` and `world` if the tables do, the ids `listener` and `noise`,
    and the other columns of `Hearings.to_columns`.
    """
    expect("scene", scene, Scene)
    listeners, noises = _flat("listeners", listeners), _flat("noises", noises)
    if "radius" not in noises.columns and "level" not in noises.columns:
        raise ValueError("noises lacks both radius and level")
    for name in (*KEYS, "z"):
        if (name in listeners.columns) != (name in noises.columns):
            raise ValueError(f"listeners and noises must both have the column {name}, or neither")
    axes, keys = ([name for name in names if name in noises.columns] for names in (("x", "y", "z"), KEYS))
    groups = keys + (TILE_COLUMNS if tile_size is not None else [])
    if not groups:
        raise ValueError("the tables have no `frame` or `world` to split them by, so they need a tile_size")

    # Ids travel as text, which serves both tables whatever their types, and a missing source as well.
    types = {"listener": listeners["id"].dtype, "noise": noises["id"].dtype}
    parts = [
        table.map_partitions(_widen, *how, meta=_widen(table._meta, *how))
        for table, how in (
            (listeners, (keys + axes, False, types["listener"])),
            (noises, (keys + axes, True, types["listener"])),
        )
    ]
    if tile_size is not None and "source" in noises.columns:
        # A noise on a wall sounds on the side of its source, who may stand in another tile.
        names = {"id": "source", **{axis: f"source_{axis}" for axis in axes}}
        makers = parts[0][[*keys, *names]].rename(columns=names)
        unplaced = parts[1].drop(columns=[f"source_{axis}" for axis in axes])
        parts[1] = unplaced.merge(makers, how="left", on=[*keys, "source"])[list(parts[0].columns)]
    both: dd.DataFrame = dd.concat(parts)
    if tile_size is not None:
        refuse_wrap(scene)
        if not 0 < tile_size < math.inf:
            raise ValueError(f"tile_size is {tile_size}, but must be finite and above zero")
        keenest = parts[0]["hearing"].max().compute(), parts[0]["threshold"].min().compute()
        plan = axes if len(axes) == 2 else [axis for axis in axes if axis != (scene.up or "z")]
        tiles = _Tiles(tile_size, plan, [scene.origin["xyz".index(axis)] for axis in plan], *np.nan_to_num(keenest))
        both = both.map_partitions(tiles.spread, meta=tiles.spread(both._meta))
    both = both.shuffle(groups, ignore_index=True)
    has_levels, threads = "level" in noises.columns, count("threads", threads, least=1)
    job = _Job(axes, groups, types, has_levels, routes, threads, pair_limit)
    pickled = delayed(pickle.dumps(scene), pure=True, traverse=False)
    pairs: dd.DataFrame = both.map_partitions(job.run, pickled, meta=job.pairs(both._meta, scene))
    return pairs


def _flat(name: str, table: dd.DataFrame) -> dd.DataFrame:
    if not isinstance(table, dd.DataFrame):
        raise TypeError(f"{name} must be a Dask DataFrame, not a {type(table).__module__}.{type(table).__name__}")
    table = table.reset_index(drop=table.index.name not in ("frame", "id") or table.index.name in table.columns)
    if missing := [column for column in ("id", "x", "y") if column not in table.columns]:
        raise ValueError(f"{name} lacks {', '.join(missing)}; it has {', '.join(map(str, table.columns))}")
    return only_present(table)


def _widen(table: pd.DataFrame, shared: list[str], is_noise: bool, listener_id: Any) -> pd.DataFrame:
    """The table with the columns of both kinds of row."""
    own = _NOISE_COLUMNS if is_noise else _LISTENER_COLUMNS
    columns: dict[str, Any] = {
        name: table[name].to_numpy(np.float64, na_value=np.nan if name == "radius" else default)
        if name in own and name in table
        else float(default)
        for name, default in _COLUMNS.items()
    }
    if is_noise and "radius" not in table:
        columns["radius"] = math.nan
    source = np.full(len(table), "", object)
    if is_noise and "source" in table:
        is_given = table["source"].notna().to_numpy()
        source[is_given] = table["source"][is_given].astype(listener_id).astype(str)
    wide = table[shared].assign(id=table["id"].astype(str), is_noise=is_noise, source=source, **columns)
    return wide.assign(radius=wide["radius"].where(wide["level"].isna(), 0.0)).astype({"source": str})


@dataclass(frozen=True)
class _Tiles:
    size: float
    plan: list[str]
    origin: list[float]
    hearing: float
    threshold: float
    """With `hearing`, those of the keenest listeners."""

    def spread(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each listener in the tile where it stands, and a copy of each noise in every tile that it may reach."""
        place = table[self.plan].to_numpy(np.float64, na_value=np.nan) - self.origin
        if (bad := ~(np.abs(place) <= 1e9).all(axis=1)).any():
            raise ValueError(f"position of {describe(table, int(bad.argmax()))} must be finite, and within 1e9")
        by_level = 10 ** ((table["level"].to_numpy() - self.threshold) / 20)
        reach = np.where(np.isnan(by_level), table["radius"].to_numpy() + self.hearing, by_level)
        reach = np.where(table["is_noise"], reach, 0.0)
        if (bad := ~((reach >= 0) & (reach <= self.size))).any():
            row = int(bad.argmax())
            noise = describe(table, row)
            raise ValueError(f"the noise with {noise} reaches {reach[row]}, which must be from 0 to the tile_size")
        # The margin is for the engine's float32 coordinates and distances.
        halo = np.where(table[["is_noise"]], 1.001 * reach[:, None] + 2e-6 * np.abs(place), 0.0)
        first, last = (np.floor((place + by) / self.size).astype(np.int64) for by in (-halo, halo))
        copies: list[pd.DataFrame] = []
        for step in itertools.product(range(int((last - first).max(initial=0)) + 1), repeat=2):
            rows = (first + step <= last).all(axis=1)
            copies.append(table[rows].assign(**dict(zip(TILE_COLUMNS, (first[rows] + step).T, strict=True))))
        return pd.concat(copies, ignore_index=True)


@dataclass(frozen=True)
class _Job:
    axes: list[str]
    groups: list[str]
    id_types: dict[str, Any]
    has_levels: bool
    routes: bool | None
    threads: int
    pair_limit: int

    def run(self, table: pd.DataFrame, pickled: bytes) -> pd.DataFrame:
        return self.pairs(table, scene_of(pickled))

    def pairs(self, table: pd.DataFrame, scene: Scene) -> pd.DataFrame:
        """The pairs of a partition that holds whole groups."""
        if (repeated := table.duplicated([*self.groups, "is_noise", "id"]).to_numpy()).any():
            raise ValueError(f"{describe(table, int(repeated.argmax()))} is repeated")
        engine = Engine(threads=self.threads, pair_limit=self.pair_limit)
        groups = [group for _, group in table.groupby(self.groups, dropna=False, observed=True)] or [table]
        return pd.concat([self._frame(engine, scene, group) for group in groups], ignore_index=True)

    def _frame(self, engine: Engine, scene: Scene, group: pd.DataFrame) -> pd.DataFrame:
        ears, sounds = (
            group[group["is_noise"] == (name == "noise")].astype({"id": kind}).sort_values("id")
            for name, kind in self.id_types.items()
        )
        absent = sounds[sounds["source_x"].notna() & ~sounds["source"].isin(ears["id"].astype(str))]
        if len(absent):
            # They join as listeners who are deaf.
            places = {axis: absent[f"source_{axis}"] for axis in self.axes}
            makers = absent.assign(id=absent["source"].astype(self.id_types["listener"]), filter=0.0, **places)
            ears = pd.concat([ears, makers.drop_duplicates("id")])
        worlds = [values(rows["world"]) if "world" in rows else None for rows in (ears, sounds)]
        listeners = Listeners(ears[self.axes].to_numpy(), values(ears["hearing"]), world=worlds[0])
        listeners.filter, listeners.threshold, listeners.masking = (
            values(ears[name]) for name in ("filter", "threshold", "masking")
        )
        noises = Noises(sounds[self.axes].to_numpy(), values(sounds["radius"]), world=worlds[1], routes=self.routes)
        noises.kind, noises.frequency = values(sounds["kind"]), values(sounds["frequency"])
        noises.level = values(sounds["level"]) if self.has_levels else None
        noises.directivity = values(sounds["directivity"])
        noises.forward = sounds[[f"f{axis}" for axis in self.axes]].to_numpy()
        noises.source = pd.Index(ears["id"].astype(str)).get_indexer(pd.Index(sounds["source"]))
        try:
            pairs: dict[str, NDArray[Any]] = engine.hear(scene, listeners, noises).to_columns()
        except ValueError as error:
            raise ValueError(name_row(str(error), sounds if str(error).startswith("noises") else ears)) from None
        keys = {name: ears[name].array.take(pairs["listener"]) for name in KEYS if name in self.groups}
        ids = {name: rows["id"].array.take(pairs[name]) for name, rows in (("listener", ears), ("noise", sounds))}
        return pd.DataFrame({**keys, **pairs, **keys, **ids})

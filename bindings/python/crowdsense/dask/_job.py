"""What a worker does with one partition: a frame of the engine for each of its frames and tiles."""

import pickle
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import dask.dataframe as dd
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._engine import Engine
from .._forks import module_lock
from .._inputs import COLUMNS, Observers, Sight, Targets
from .._scene import Scene

# A table's cell holds one number, a run has no tracker or schedule, and a row that is nobody is filtered out.
_LEFT_OUT = ("identity", "id", "priority", "hold_full_fov_degrees", "hold_range", "rise", "decay", "present")
OBSERVER_COLUMNS, _SEEN = (
    tuple(name for _, name, kind, _ in COLUMNS[of] if kind != "vectors" and name not in _LEFT_OUT)
    for of in ("Observers", "Targets")
)
TARGET_COLUMNS = tuple(name for name in _SEEN if name != "world")
UP_COLUMNS = ("up_x", "up_y", "up_z")
NORMAL_COLUMNS = ("nx", "ny", "nz")
KEYS = ("frame", "world")
"""The user's columns within which ids are distinct, and between which nobody is seen."""

Table = TypeVar("Table", pd.DataFrame, dd.DataFrame)

_building = module_lock()


@lru_cache(maxsize=1)
def _built(pickled: bytes) -> Scene:
    scene: Scene = pickle.loads(pickled)
    return scene


def scene_of(pickled: bytes) -> Scene:
    """The scene, which each worker builds once."""
    with _building:
        return _built(pickled)


@dataclass(frozen=True)
class Job:
    """The settings of a run. They travel with every task, so the scene is not among them."""

    axes: list[str]
    groups: list[str]
    """The columns that tell one frame of the engine from another."""
    points: NDArray[np.float64] | None
    further: pd.DataFrame | None
    """The further targets, which every group has."""
    silhouette: tuple[int | None, int | None]
    """Its points across, and its rows."""
    nearest: int | None
    details: bool
    threads: int
    pair_limit: int

    def run(self, table: pd.DataFrame, pickled: bytes) -> pd.DataFrame:
        """The pairs of a partition that holds whole groups."""
        return self.pairs(table, scene_of(pickled))

    def pairs(self, table: pd.DataFrame, scene: Scene) -> pd.DataFrame:
        # Among equally near targets the lower index wins, which must not depend on how the rows arrived.
        table = table.sort_values([*self.groups, "id"], ignore_index=True)
        self._check_ids(table)
        columns = {str(name): values(table[name]) for name in table.columns if name != "id"}
        starts = np.flatnonzero(~table.duplicated(self.groups).to_numpy()).tolist() or [0]
        further = None if self.further is None else {str(name): values(self.further[name]) for name in self.further}
        engine, parts = Engine(threads=self.threads, pair_limit=self.pair_limit), []
        for start, end in zip(starts, [*starts[1:], len(table)], strict=True):
            try:
                sight = self._sight({name: column[start:end] for name, column in columns.items()}, further)
                part = engine.see(scene, sight).to_columns()
                part.pop("world", None)
            except ValueError as error:
                raise ValueError(name_row(str(error), table.iloc[start:end], self.further)) from None
            # The further targets' rows go on from the whole table's.
            first_row = np.where(part["target"] < end - start, start, len(table) - (end - start))
            parts.append(part | {"observer": part["observer"] + np.int64(start), "target": part["target"] + first_row})
        pairs: dict[str, Any] = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        keys = {name: table[name].array.take(pairs["observer"]) for name in KEYS if name in self.groups}
        seen = table["id"]
        if self.further is not None:
            seen = pd.concat([seen.astype(self.further["id"].dtype), self.further["id"]])
        ids = {"observer": table["id"].array.take(pairs["observer"]), "target": seen.array.take(pairs["target"])}
        return pd.DataFrame(keys | pairs | ids)

    def _check_ids(self, table: pd.DataFrame) -> None:
        repeated = table.duplicated([*self.groups, "id"]).to_numpy()
        if repeated.any():
            raise ValueError(f"{describe(table, int(repeated.argmax()))} is repeated")

    def _sight(self, columns: dict[str, NDArray[Any]], further: dict[str, NDArray[Any]] | None) -> Sight:
        targets = self._targets(columns)
        position = np.asarray(targets.position)
        forward = np.column_stack([columns[f"f{axis}"] for axis in self.axes])
        eyes: dict[str, Any] = {name: columns[name] for name in OBSERVER_COLUMNS if name in columns}
        if UP_COLUMNS[0] in columns:
            eyes["up"] = np.column_stack([columns[name] for name in UP_COLUMNS])
        if self.points is not None:
            targets.points = (position[:, None] + self.points).reshape(-1, len(self.axes))
            targets.owner = np.repeat(np.arange(len(position)), len(self.points))
        sight = Sight.crowd(Observers(position, forward, **eyes), targets, nearest=self.nearest, details=self.details)
        sight.silhouette, sight.silhouette_rows = self.silhouette
        if further is not None:
            sight.further_targets = self._targets(further)
            # A group is of one world. Further targets that name none are in each.
            own_world = columns["world"][0] if "world" in columns and len(position) else None
            sight.further_targets.world = further.get("world", own_world)
        return sight

    def _targets(self, columns: dict[str, NDArray[Any]]) -> Targets:
        given: dict[str, Any] = {name: columns[name] for name in TARGET_COLUMNS if name in columns}
        if NORMAL_COLUMNS[0] in columns:
            given["normal"] = np.column_stack([columns[f"n{axis}"] for axis in self.axes])
        return Targets(np.column_stack([columns[axis] for axis in self.axes]), **given)


def only_present(table: Table) -> Table:
    """The table without the rows that its column `present` rules out."""
    if "present" not in table.columns:
        return table
    # Dask's optimiser would move a plain filter past the shuffle, and fail.
    kept: Table = (
        table.map_partitions(only_present, meta=table._meta)
        if isinstance(table, dd.DataFrame)
        else table[table["present"].to_numpy(np.float64, na_value=1) != 0]
    )
    return kept


def values(column: "pd.Series[Any]") -> NDArray[Any]:
    """A missing value becomes NaN, which the engine refuses by its row."""
    return (
        column.to_numpy(np.float64, na_value=np.nan) if column.hasnans and column.name != "frame" else column.to_numpy()
    )


def describe(table: pd.DataFrame, row: int) -> str:
    """A row, as the user knows it."""
    return f"the id {table['id'].iloc[row]}" + "".join(
        f" in {key} {table[key].iloc[row]}" for key in KEYS if key in table
    )


def name_row(message: str, group: pd.DataFrame, further: pd.DataFrame | None = None) -> str:
    """The engine names a row by its index in the group, which the user never sees."""
    group = further if further is not None and message.startswith("further_targets.") else group
    found = re.fullmatch(r"\w+\.(?!points)(\w+)\[(\d+)\]( .*)", message)
    return f"{found[1]} of {describe(group, int(found[2]))}{found[3]}" if found else message

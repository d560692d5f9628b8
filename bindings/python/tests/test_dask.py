import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import brute
import cloudpickle
import crowdsense as cs
import crowdsense.dask as csd
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

MAP = np.array([690_000.0, 5_330_000.0, 0])
WALL = [[10, 5], [45, 50]]
SCENE = cs.Scene([cs.Occluder.wall(WALL)], up="z")


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def table(position: Any, forward: Any, **columns: Any) -> pd.DataFrame:
    values = dict(zip("xyz", position.T, strict=False)) | dict(zip(["fx", "fy", "fz"], forward.T, strict=False))
    return pd.DataFrame({"id": np.arange(len(position)), **values, **columns})


def scattered(crowd: pd.DataFrame, partitions: int = 4) -> Any:
    return dd.from_pandas(crowd.sample(frac=1, random_state=1, ignore_index=True), npartitions=partitions)


def rows(pairs: pd.DataFrame) -> list[tuple[Any, ...]]:
    return sorted(pairs.itertuples(index=False, name=None))


def brute_pairs(position: Any, forward: Any) -> list[tuple[int, ...]]:
    seen = brute.in_cone(position, forward, 120, 6) & ~brute.crosses(position, *WALL)
    return [tuple(pair) for pair in np.argwhere(seen).tolist()]


@pytest.mark.usefixtures("client")
def test_a_recording_by_frames_to_parquet(tmp_path: Path) -> None:
    crowds = [brute.crowd(80, seed=frame) for frame in range(12)]
    whole = pd.concat(table(*crowd, frame=frame) for frame, crowd in enumerate(crowds))
    whole.to_csv(tmp_path / "walk.csv", index=False)
    split = csd.split_recording(cs.Recording(tmp_path / "walk.csv", frame_rate=1), tmp_path / "frames", rows=200)
    csd.see(SCENE, split, full_fov_degrees=120, range=6).to_parquet(tmp_path / "seen", write_index=False)

    expected = [(frame, *pair) for frame, crowd in enumerate(crowds) for pair in brute_pairs(*crowd)]
    assert len(list((tmp_path / "seen").iterdir())) == 4
    assert rows(pd.read_parquet(tmp_path / "seen")) == expected
    for tile_size in (None, 10):
        assert (
            rows(csd.see(SCENE, scattered(whole), tile_size=tile_size, full_fov_degrees=120, range=6).compute())
            == expected
        )


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize("nearest", [None, 3])
def test_tiles_give_one_engines_pairs_to_the_last_bit(nearest: int | None) -> None:
    """People stand on a lattice, so that many are on a tile's edge, at the very range, or equally near."""
    random, size = np.random.default_rng(3), 2000
    position = MAP + random.integers(0, [200, 200, 4], (size, 3)) * 0.3
    forward, offsets = random.normal(size=(size, 3)), np.array([[0, 0, 0], [1.5, 0, -1], [0, -1.5, 0]])
    eyes: Any = {"full_fov_degrees": 200, "range": random.choice([1.5, 3], size), "enabled": random.random(size) < 0.9}
    seen: Any = {"range_factor": random.choice([0.5, 1, 2], size), "body_radius": 0.15, "body_below": 1}
    scene = cs.Scene([cs.Occluder.wall(MAP[:2] + WALL)], up="z")
    scene.place(scene.add(cs.Occluder.wall([[0, 0], [30, 0]])), cs.Placement().moved(np.add(MAP, [20, 20, 0])))

    points, owner = (position[:, None] + offsets).reshape(-1, 3), np.arange(size).repeat(3)
    targets = cs.Targets(position, points=points, owner=owner, **seen)
    sight = cs.Sight.crowd(cs.Observers(position, forward, **eyes), targets, nearest=nearest, details=True)
    expected = rows(pd.DataFrame(cs.Engine().see(scene, sight).to_columns()))
    crowd = scattered(table(position, forward, **eyes, **seen))
    pairs = csd.see(scene, crowd, tile_size=9, points=offsets, nearest=nearest, details=True)
    assert len(expected) > size
    assert (pairs.npartitions, rows(pairs.compute())) == (4, expected)


@pytest.mark.usefixtures("client")
def test_a_body_beyond_the_range_still_blocks_across_a_tiles_edge() -> None:
    position, forward = np.array([[9.9, 5], [11.8, 5], [14, 5]]), np.array([[1, 0], [0, 1], [0, 1]])
    for radius, expected in [(0, [("ann", "bo")]), (2.5, [])]:
        crowd = table(position, forward, id=["ann", "bo", "cy"], fov=20, range=2, body_radius=[0, 0, radius])
        assert rows(csd.see(cs.Scene(), scattered(crowd, 2), tile_size=10).compute()) == expected


@pytest.mark.usefixtures("client")
def test_refusals() -> None:
    crowd = table(*brute.crowd(20), fov=120, range=6.0)
    with pytest.raises(ValueError, match="tiles need finite ranges"):
        csd.see(SCENE, scattered(crowd), tile_size=10, range=np.inf)
    with pytest.raises(ValueError, match="at least the halo of 12"):
        csd.see(SCENE, scattered(crowd), tile_size=10, range_factor=2)
    with pytest.raises(ValueError, match="crowd lacks fx"):
        csd.see(SCENE, scattered(crowd.drop(columns="fx")), tile_size=10)
    crowd.loc[13, "range"] = -1
    with pytest.raises(ValueError, match="range of the id 13 is -1"):
        csd.see(SCENE, scattered(crowd), tile_size=10).compute()


def test_a_frame_that_spans_two_files_keeps_its_pairs(tmp_path: Path) -> None:
    crowds = [brute.crowd(60, seed=frame) for frame in range(3)]
    whole = pd.concat(table(*crowd, frame=frame) for frame, crowd in enumerate(crowds)).set_index("frame")
    whole.iloc[:90].to_parquet(tmp_path / "0.parquet")
    whole.iloc[90:].to_parquet(tmp_path / "1.parquet")
    crowd = dd.read_parquet(tmp_path, calculate_divisions=True)
    assert crowd.known_divisions
    expected = [(frame, *pair) for frame, each in enumerate(crowds) for pair in brute_pairs(*each)]
    assert rows(csd.see(SCENE, crowd, full_fov_degrees=120, range=6).compute()) == expected


@pytest.mark.parametrize("tile_size", [None, 10])
def test_worlds_sleepers_and_missing_flags(tile_size: float | None) -> None:
    crowds, awake = [brute.crowd(60, seed=world) for world in range(3)], np.arange(60) % 2 == 0
    whole = pd.concat(table(*crowd, world=world, awake=awake, fov=120, range=6) for world, crowd in enumerate(crowds))
    expected = [(world, *pair) for world, crowd in enumerate(crowds) for pair in brute_pairs(*crowd) if awake[pair[0]]]
    assert rows(csd.see(SCENE, scattered(whole), tile_size=tile_size).compute()) == expected
    for dtype in ("float64", "boolean"):
        whole["enabled"] = pd.array(np.where(np.arange(180) == 67, np.nan, 1), dtype)
        with pytest.raises(ValueError, match="enabled of the id 7 in world 1 is nan"):
            csd.see(SCENE, scattered(whole), tile_size=tile_size).compute()


@pytest.mark.parametrize("tile_size", [None, 12])
def test_signs_in_haze(tile_size: float | None) -> None:
    """The first sign is read from a circle that touches it, with a diameter of 8 / 1. The second from 3 m all round."""
    position, scene = brute.crowd(400)[0], cs.Scene()
    scene.set_haze(1)
    signs = pd.DataFrame({"id": ["a", "b"], "x": [10, 23], "y": 12, "fx": [1, 0], "fy": 0, "contrast": [8, 3]})
    crowd = scattered(table(position, 0 * position, frame=0, fov=360, range=12, vertical_fov=np.nan))
    pairs = csd.see(scene, crowd, tile_size=tile_size, further_targets=signs, category=0).compute()
    circles = {"a": ([14, 12], 4), "b": ([23, 12], 3)}
    inside = {id: np.hypot(*(position - centre).T) <= radius for id, (centre, radius) in circles.items()}
    assert rows(pairs) == sorted((0, row, id) for id in inside for row in np.flatnonzero(inside[id]))


def test_a_silhouette_shows_across_a_tiles_edge() -> None:
    crowd = table(np.array([[9.9, 0], [16.1, 0]]), np.array([[1, 0], [1, 0]]), fov=90, range=6.3, body_radius=0.3)
    scene = cs.Scene([cs.Occluder.wall([[13, -3], [13, 0.01]])], up="z")
    pairs = csd.see(scene, scattered(crowd, 2), tile_size=10, silhouette=4, details=True).compute()
    assert pairs[["observer", "target", "exposure"]].to_numpy().tolist() == [[0, 1, 0.5]]


def test_each_worker_builds_the_scene_once(client: Client, tmp_path: Path) -> None:
    class NotedScene(cs.Scene):
        def __setstate__(self, stored: dict[str, Any]) -> None:
            with (tmp_path / "builds").open("a") as log:
                print(os.getpid(), file=log)
            super().__setstate__(stored)

    class Pickled(cs.Scene):
        def __reduce__(self) -> Any:
            return cloudpickle.loads, (cloudpickle.dumps(NotedScene([cs.Occluder.wall(WALL)], up="z")),)

    position, forward = brute.crowd(600, side=60)
    pairs = csd.see(Pickled(), scattered(table(position, forward, fov=120, range=6), 12), tile_size=6)
    assert rows(pairs.compute()) == brute_pairs(position, forward)
    builders = (tmp_path / "builds").read_text().split()
    assert sorted(map(int, builders)) == sorted(client.run(os.getpid).values())


def test_a_worker_that_is_stopped_midway(client: Client, tmp_path: Path) -> None:
    def stop_once_midway(pairs: pd.DataFrame) -> pd.DataFrame:
        """Ends the worker that is first to finish its second partition, and with it the results that it holds."""
        mine = tmp_path / str(os.getpid())
        if mine.exists():
            with contextlib.suppress(FileExistsError):
                (tmp_path / "stopped").touch(exist_ok=False)
                os._exit(1)
        mine.touch()
        return pairs

    position, forward = brute.crowd(1500, side=80)
    workers = set(client.run(os.getpid).values())
    pairs = csd.see(SCENE, scattered(table(position, forward, fov=120, range=6), 8), tile_size=10)
    assert rows(pairs.map_partitions(stop_once_midway, meta=pairs._meta).compute()) == brute_pairs(position, forward)
    assert len(workers - set(client.run(os.getpid).values())) == 1


def test_rows_that_are_not_present_are_nobody_and_blank_cells_are_defaults() -> None:
    people = pd.DataFrame({"id": [1, 2, 3], "frame": 0, "x": [0, 1, np.nan], "y": 0.0, "fx": 1.0, "fy": 0.0})
    crowd = dd.from_pandas(people.assign(present=[True, True, False], hearing=[np.nan, 1, 1]), 1)
    seen = csd.see(cs.Scene(), crowd, full_fov_degrees=90, range=5).compute()
    assert seen[["observer", "target"]].to_numpy().tolist() == [[1, 2]]
    noises = dd.from_pandas(people.assign(radius=0.5, fx=np.nan, present=[1, 0, 0]), 1)
    heard = csd.hear(cs.Scene(), crowd, noises).compute()
    assert heard[["listener", "noise"]].to_numpy().tolist() == [[1, 1], [2, 1]]

"""Splits a recording by frames over two worker processes, writes the pairs as Parquet and finds the most watched.

Give it a recording of your own, or none for a made-up one of people who walk round a pillar.
"""

import sys
import tempfile
from pathlib import Path

import crowdsense as cs
import crowdsense.dask as csd
import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client


def write_walk(path: Path, people: int = 200, frames: int = 300) -> None:
    random = np.random.default_rng(1)
    radius, start, speed = random.uniform([3, 0, -1.5], [25, 2 * np.pi, 1.5], (people, 3)).T
    frame, person = np.divmod(np.arange(frames * people), people)
    place = radius[person] * np.exp(1j * (start[person] + speed[person] / radius[person] * frame / 10))
    table = pd.DataFrame({"frame": frame, "time": frame / 10, "id": person, "x": place.real, "y": place.imag})
    table.to_csv(path, index=False)


def main(folder: Path, path: str | None = None) -> None:
    if path is None:
        write_walk(folder / "walk.csv")
        recording = cs.Recording(folder / "walk.csv")
        scene = cs.Scene([cs.Occluder.polygon([[[-2, -2], [2, -2], [2, 2], [-2, 2]]])], up="z")
    else:
        recording = cs.Recording(path)
        scene = recording.scene()

    crowd = csd.split_recording(recording, folder / "frames", rows=10_000)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        csd.see(scene, crowd, full_fov_degrees=120, range=10).to_parquet(folder / "seen", write_index=False)
        watchers = dd.read_parquet(folder / "seen")["target"].value_counts().compute()

    print(f"{watchers.sum():,} sightings in {len(recording)} frames, from {crowd.npartitions} partitions.")
    for person, sightings in watchers.nlargest(3).items():
        print(f"Person {person} is seen by {sightings / len(recording):.1f} others in a mean frame.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:2])

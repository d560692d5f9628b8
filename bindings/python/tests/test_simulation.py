"""Wrapping, absent rows, weighted sums, levels, shapes and many walls at once."""

import pickle
from pathlib import Path

import crowdsense as cs
import numpy as np
import pandas as pd
import pytest


def test_a_periodic_box_with_absent_rows_has_the_pairs_of_the_nearest_images() -> None:
    random = np.random.default_rng(0)
    position, present = random.integers(-2000, 3000, (80, 2)) / 128, random.random(80) < 0.7
    apart = (position[None] - position[:, None] + 4) % 8 - 4
    distance = np.linalg.norm(apart, axis=2)
    sees = (distance <= 3) & present & present[:, None] & ~np.eye(80, dtype=bool)

    position[~present] = np.nan
    scene = pickle.loads(pickle.dumps(cs.Scene(wrap={"x": (0, 8), "y": (-4, 4)})))
    eyes = cs.Observers(position, None, 360, 3, present=present)
    sight = cs.Sight.crowd(eyes, cs.Targets(category=2), vectors=True, order="index")
    seen = cs.Engine().see(scene, sight)
    assert scene.wrap == {"x": (0, 8), "y": (-4, 4)}
    assert np.array_equal([seen.observers, seen.targets], sees.nonzero())
    assert np.array_equal(seen.vectors, apart[sees])
    assert np.array_equal(seen.to_columns()["dy"], apart[sees][:, 1])

    speed, weight = random.random(80), np.divide(1, distance, np.zeros((80, 80)), where=sees & (distance > 0))
    totals = cs.Engine().reduce_weighted(scene, sight, [cs.Term.vectors().by_distance(-1), cs.Term.numbers(speed)])
    np.testing.assert_allclose(totals.sums[:, 0], (apart * weight[..., None]).sum(axis=1), atol=1e-5)
    np.testing.assert_allclose(totals.mean()[present, 1, 0], (sees @ speed)[present] / sees.sum(axis=1)[present])
    assert np.isnan(totals.mean()[~present]).all()


def test_weighted_sums_keep_the_shape_of_a_batch() -> None:
    position = np.array([[[0, 0], [1, 0]], [[0, 0], [0, 2]], [[0, 0], [9, 9]]])
    sight = cs.Sight.crowd(cs.Observers(position, None, 360, 3))
    totals = cs.Engine().reduce_weighted(cs.Scene(), sight, cs.Term.values(position + 1))
    assert totals.mean(otherwise=0).tolist() == [[[2, 1], [1, 1]], [[1, 3], [1, 1]], [[0, 0], [0, 0]]]
    assert cs.Engine().reduce_weighted(cs.Scene(), sight, cs.Term.numbers(np.ones((3, 2)))).sums.shape == (3, 2)
    with pytest.raises(ValueError, match=r"terms\[0\] has the shape \(2,\)"):
        cs.Engine().reduce_weighted(cs.Scene(), sight, cs.Term.numbers([1, 2]))


def test_levels_hearings_and_summaries() -> None:
    tracker = cs.Tracker(awareness=cs.Awareness(0.1, 0), levels=[0.25, 0.75], heard_events=True)
    perception = pickle.loads(pickle.dumps(cs.Perception(tracker=tracker, skip_bad_rows=True)))
    position = [[0, 0], [4, 0], [7, 0], [np.nan, 0]]
    eyes = cs.Observers(position, [1, 0], 90, 10, rise=[0.8, np.nan, np.nan, np.nan])
    sight = cs.Sight.crowd(eyes, cs.Targets(category=[1, 1, 2, 1]))
    for time in (0, 1):
        with pytest.warns(UserWarning, match=r"position\[3\] has a bad value"):
            perception.tick(time, cs.Scene(), sight, cs.Listeners(position[:3]), cs.Noises([7, 1], 2))
    rose, heard = (perception.tracker.events().of(kind) for kind in ("rose", "heard"))
    assert sorted(zip(rose.observer, rose.target, rose.index, strict=True)) == [
        (0, 1, 0),
        (0, 1, 1),
        (0, 2, 0),
        (0, 2, 1),
    ]
    assert (heard.observer.tolist(), heard.target.tolist()) == ([2], [cs.Tracker.NO_ID])
    assert (perception.tracker.levels, list(rose.to_columns())[-1]) == ([0.25, 0.75], "index")
    with pytest.raises(TypeError, match="routes"):
        cs.Engine().hear(cs.Scene(), cs.Listeners([0, 0]), cs.Noises([[1, 0], [2, 0]], 5, routes=[False, False]))
    summaries = perception.tracker.summarize(categories=2, least_awareness=[0.5, 0.05, 0, 0])
    assert (summaries.count.tolist(), summaries.distance.tolist()) == ([1, 1, 0, 0], [7, 3, np.inf, np.inf])


@pytest.mark.parametrize(
    ("occluder", "top"),
    [
        (cs.Occluder.sphere([0, 0, 1], 2), 3),
        (cs.Occluder.capsule([0, 0, 0], [0, 0, 3], 1), 4),
        (cs.Occluder.cylinder([0, 0, 0], [0, 0, 3], 1), 3),
        (cs.Occluder.convex_hull([[0, 0, 2], [1, 0, 0], [-1, 1, 0], [-1, -1, 0]]), 2),
        (cs.Occluder.heightfield([-1, -2], [4, 2], [[0, 4, 0], [0, 8, 0]]), 5),
        (cs.Occluder.cuboid([-1] * 3, [1] * 3, placement=cs.Placement().scaled([1, 6, 1]).turned([1, 0, 0, 1])), 6),
    ],
    ids=lambda value: getattr(value, "kind", None),
)
def test_a_shape_has_its_top(occluder: cs.Occluder, top: float) -> None:
    scene = cs.Scene([pickle.loads(pickle.dumps(occluder))], up="z")
    assert scene.first_hit([0, 0, 10], [0, 0, -10]).point[2] == pytest.approx(top, abs=1e-4)


def test_many_walls_in_one_call() -> None:
    scene, sight = cs.Scene(up="z"), cs.Sight.crowd(cs.Observers(np.zeros((2, 1, 2)), [1, 0], 10, 9))

    def nearest() -> list[float]:
        return cs.Engine().scan(scene, sight, 1).distances.ravel().tolist()

    ids = scene.add_all(cs.Occluder.walls([[[x, -1], [x, 1]] for x in (1, 2, 3)], layers=2))
    scene.set_world_all(ids[:2], [0, 1])
    assert (ids.tolist(), nearest()) == ([0, 1, 2], [1, 2])
    scene.set_enabled_all(ids, [False, True, True])
    assert nearest() == [3, 2]
    assert scene.replace_world(1, cs.Occluder.walls([[[5, -1], [5, 1]]])).tolist() == [3]
    with pytest.raises(ValueError, match=r"occluders\[1\]"):
        scene.remove_all([2, 1])
    scene.remove_all([2])
    assert nearest() == [9, 5]


def test_scans_name_categories_and_follow_the_handedness() -> None:
    bodies = cs.Targets([[0, 2], [0, 5]], body_radius=0.5, category=[1, 2])
    sight = cs.Sight(cs.Observers([0, 0], [1, 0], 360, 9), bodies)
    assert cs.Engine().scan(cs.Scene(), sight, 2, categories=2).distances.tolist() == [[9, 4.5]]
    assert cs.Engine().scan(cs.Scene(handedness="left"), sight, 2).distances.tolist() == [[1.5, 9]]


def test_a_raster_is_a_level_and_a_replay_wraps(tmp_path: Path) -> None:
    (tmp_path / "dem.asc").write_text("ncols 2\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 10\n5 6\n3 4\n1 2\n")
    (ground,) = pickle.loads(pickle.dumps(cs.Level.read(tmp_path / "dem.asc"))).occluders()
    assert (ground.kind, ground.grid.tolist()) == ("heightfield", [[1, 3, 5], [2, 4, 6]])

    table = pd.DataFrame({"frame": [0, 0, 1, 1], "id": [1, 2, 1, 2], "x": [9.8, 2, 0.2, 2.4], "y": 0})
    pairs = cs.replay(table, frame_rate=2, range=4, wrap={"x": (0, 10)}).pairs
    assert (pairs["observer"].tolist(), pairs["target"].tolist()) == ([1, 1], [2, 2])


def test_an_absent_row_may_hold_what_fits_no_integer() -> None:
    position, present = [[0, 0], [np.nan, np.nan], [2, 0]], [True, False, True]
    people = cs.Observers(position, None, 360, 5, present=present, id=[0, -1, 5], world=[0, -1, 0])
    assert cs.Engine().count(cs.Scene(), cs.Sight.crowd(people, cs.Targets(category=[1, np.nan, 1]))).tolist() == [
        1,
        0,
        1,
    ]
    with pytest.raises(ValueError, match=r"category\[2\]"):
        cs.Engine().count(cs.Scene(), cs.Sight.crowd(people, cs.Targets(category=[1, 1, np.nan])))


def test_sums_keep_the_heights_of_targets_that_a_flat_crowd_sees() -> None:
    sight = cs.Sight(cs.Observers([[0, 0]], None, 360, 9), cs.Targets([[3, 0, 4]]))
    assert cs.Engine().reduce_weighted(cs.Scene(up="z"), sight, cs.Term.vectors()).sums.tolist() == [[3, 0, 4]]


def test_the_ears_of_one_person_count_within_their_world() -> None:
    ears = cs.Listeners(np.zeros((2, 3, 2)), identity=[[1, -1, -1], [-1, -1, 1]])
    heard = cs.Engine().hear(cs.Scene(), ears, cs.Noises(np.ones((2, 1, 2)), 9, source=1))
    assert heard.counts.tolist() == [[0, 0, 1], [1, 0, 0]]

import copy
from typing import Any

import crowdsense as cs
import numpy as np
import pytest
from brute import looking_east

ENGINE, SCENE = cs.Engine(), cs.Scene(origin=[1000, 0])


def tick(tracker: cs.Tracker, time: float, x: float, predicate: Any = None, **columns: Any) -> list[tuple[Any, ...]]:
    eyes = looking_east([[0, 0], [x, 0]], id=[70, 2**63 + 1] if predicate else [70, 71], **columns)
    eyes.id = np.array(eyes.id, np.uint64)
    sight = cs.Sight.crowd(eyes, predicate=predicate, details=True)
    tracker.see(time, sight, ENGINE.see(SCENE, sight))
    return list(zip(*(column.tolist() for column in tracker.events().to_columns().values()), strict=True))


def test_events_memory_and_awareness() -> None:
    tracker = cs.Tracker(2, awareness=cs.Awareness(rise=0.5, decay=0.125, half_distance=8))
    assert tick(tracker, 0, 8) == [("gained", 70, 71)]
    assert tick(tracker, 1, 8) == []
    assert tick(tracker, 2, 12) == [("lost", 70, 71)]
    assert [len(tracker.events().of(kind)) for kind in cs.EventKind] == [0, 1, 0]
    assert tracker.contact(70, 71) == cs.Contact(71, False, (8, 0, 0), 1, 0.25 - 0.125)
    with pytest.raises(ValueError, match="time"):
        tick(tracker, 1, 12)
    assert tick(tracker, 4, 12) == [("forgotten", 70, 71)]


def test_a_predicate_is_asked_about_the_hold_cone_too() -> None:
    tracker, far_id = cs.Tracker(9), 2**63 + 1
    events = [tick(tracker, time, x, lambda a, b: a < b, hold_range=13) for time, x in enumerate([12, 8, 12, 14])]
    assert events == [[], [("gained", 70, far_id)], [], [("lost", 70, far_id)]]


def test_last_heard() -> None:
    tracker, ears = cs.Tracker(5), cs.Listeners([[0, 0], [3, 4]], 0, id=[8, 9])
    tracker.hear(1, ears, ENGINE.hear(SCENE, ears, cs.Noises([3, 4], 10, kind=4, source=1)))
    assert (tracker.last_heard(8), tracker.last_heard(9)) == (cs.LastHeard((3, 4, 0), 1, 4, 0.5, 9), None)
    with pytest.raises(ValueError, match="origin"):
        tracker.hear(2, ears, ENGINE.hear(cs.Scene(), ears, cs.Noises([], 1)))


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_a_copy_rolls_back(clone: Any) -> None:
    tracker = cs.Tracker(9)
    tick(tracker, 0, 8)
    snapshot = clone(tracker)
    assert tick(tracker, 2, 12) == [("lost", 70, 71)]
    assert snapshot.contact(70, 71) == cs.Contact(71, True, (8, 0, 0), 0, 0)
    assert tick(snapshot, 1, 8) == []


@pytest.mark.parametrize(
    ("make", "target"),
    [
        (cs.Sight.crowd, 71),
        (lambda eyes: cs.Sight.crowd(eyes, cs.Targets(eyes.position)), 71),
        (lambda eyes: cs.Sight.crowd(eyes, cs.Targets(eyes.position, id=[5, 6])), 6),
        (lambda eyes: cs.Sight(eyes, cs.Targets(eyes.position)), 1),
    ],
)
def test_columns_of_pairs_have_the_ids_of_events(make: Any, target: int) -> None:
    ids, tracker = np.array([70, 71], np.uint64), cs.Tracker(1)
    sight = make(looking_east([[0, 0], [8, 0]], id=ids))
    seen = ENGINE.see(SCENE, sight)
    heard = ENGINE.hear(SCENE, cs.Listeners([[0, 0], [8, 0]], 0, id=ids), cs.Noises([9, 0], 2))
    tracker.see(0, sight, seen)
    ids += 10
    for columns in (seen.to_columns(), tracker.events().to_columns()):
        assert (columns["observer"].tolist(), columns["target"].tolist()) == ([70], [target])
    assert (heard.to_columns()["listener"].tolist(), heard.listeners.tolist()) == ([71], [1])

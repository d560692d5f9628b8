import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import brute
import crowdsense as cs
import numpy as np
import pytest
from brute import ctrl_c_after

POSITION, FORWARD = brute.crowd(1200, side=50)
SIGHT = cs.Sight.crowd(cs.Observers(POSITION, FORWARD, 120, 7))
OPEN = brute.in_cone(POSITION, FORWARD, 120, 7)


def test_every_thread_count_and_back_end_gives_one_answer() -> None:
    engines = [cs.Engine(threads=threads, backend=backend) for threads in (1, 3) for backend in cs.Engine.backends()]
    first, *others = (engine.see(cs.Scene(), SIGHT) for engine in engines)
    assert np.array_equal(brute.matrix(first), OPEN)
    assert all(np.array_equal(other.targets, first.targets) for other in others)
    with pytest.raises(ValueError, match="threads is 0"):
        cs.Engine(threads=0)


def test_threads_share_an_engine_and_a_scene_whose_door_swings() -> None:
    engine, scene, wall = cs.Engine(), cs.Scene(up="z"), [[25, -1], [25, 51]]
    door, shut = scene.add(cs.Occluder.wall(wall)), OPEN & ~brute.crosses(POSITION, *wall)

    def frame(number: int) -> bool:
        scene.set_enabled(door, number % 2 == 0)
        seen = brute.matrix(engine.see(scene, SIGHT))
        return np.array_equal(seen, OPEN) or np.array_equal(seen, shut)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(frame, range(60)))


def test_a_frame_releases_the_gil() -> None:
    """With switching off, the other thread can only run if a frame lets it. Nothing here makes NumPy do so."""
    engine, scene, go, ran = cs.Engine(), cs.Scene(), threading.Event(), threading.Event()
    sight = cs.Sight.crowd(cs.Observers(POSITION.astype(np.float32), FORWARD.astype(np.float32), 120, 50))

    def run() -> None:
        go.wait()
        ran.set()

    other, interval = threading.Thread(target=run), sys.getswitchinterval()
    engine.see(scene, sight)
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(engine.see(scene, sight) and ran.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def long_frame() -> tuple[cs.Scene, cs.Sight]:
    """Minutes of counting."""
    return cs.Scene(), cs.Sight.crowd(cs.Observers(*brute.crowd(400_000), 300, 99))


def test_ctrl_c_ends_a_long_frame_and_leaves_the_engine_usable() -> None:
    engine, frame = cs.Engine(threads=1), long_frame()
    with ctrl_c_after(0.2):
        engine.count(*frame)
    assert np.array_equal(brute.matrix(engine.see(cs.Scene(), SIGHT)), OPEN)


@pytest.fixture(scope="module")
def long_calls() -> dict[str, Callable[[], object]]:
    """Each would take a minute or more."""
    random = np.random.default_rng(0)
    posts = [cs.Occluder.wall([at, at + 0.01], transmission=0) for at in random.uniform(0, 300, (5_000, 2))]
    forest, eyes = (
        cs.Scene(posts, up="z"),
        cs.Sight.crowd(cs.Observers(random.uniform(0, 300, (200_000, 2)), None, 360, 40, filter=0)),
    )
    ring = cs.Occluder.polygon([[290, 290], [291, 290], [291, 291], [290, 291]], transmission=0)
    thicket = cs.Occluder.walls(random.uniform(0, 300, (100_000, 1, 2)) + np.array([[0], [0.01]]))
    sealed, ear = cs.Scene([*thicket, ring], up="z"), cs.Listeners([290.5, 290.5])
    siren = cs.Noises([0, 0], level=200)
    snapshot = cs.Snapshot(forest, eyes, cs.Engine().see(forest, eyes))
    return {
        "prepare_routes": cs.Scene(cs.Occluder.walls(random.uniform(0, 300, (25_000, 2, 2))), up="z").prepare_routes,
        "explain_hearing": lambda: cs.Engine().explain_hearing(sealed, ear, siren, 0, 0),
        "heat_map": lambda: cs.Picture.heat_map(snapshot),
        "views": lambda: cs.Views.trace(forest, eyes),
    }


@pytest.mark.parametrize("call", ["prepare_routes", "explain_hearing", "heat_map", "views"])
def test_ctrl_c_ends_every_long_call(call: str, long_calls: dict[str, Callable[[], object]]) -> None:
    with ctrl_c_after(0.5):
        long_calls[call]()


def test_small_questions_pass_a_long_frame_that_is_then_cancelled() -> None:
    cancel = cs.Cancel()
    engine, scene = cs.Engine(cancel=cancel), cs.Scene([cs.Occluder.wall([[99, -1], [99, 1]])], up="z")
    with ThreadPoolExecutor(1) as pool:
        frame = pool.submit(engine.count, *long_frame())
        try:
            time.sleep(0.3)
            assert not scene.is_clear([98, 0], [100, 0])
            assert brute.lists(engine.see(scene, cs.Sight.crowd(brute.looking_east([[0, 0], [1, 0]])))) == [[1], []]
            assert np.array_equal(brute.matrix(engine.see(scene, SIGHT)), OPEN)
            assert not frame.done()
        finally:
            cancel.cancel()
        assert isinstance(frame.exception(), cs.CancelledError)
    with pytest.raises(cs.CancelledError):
        cs.Views.trace(scene, SIGHT, cancel=cancel)
    cancel.reset()
    assert np.array_equal(engine.count(scene, SIGHT), OPEN.sum(axis=1))

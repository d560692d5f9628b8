import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import brute
import crowdsense as cs
import numpy as np
import pytest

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


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("threads", [None, 2])
def test_an_engine_works_after_a_fork(threads: int | None) -> None:
    engine = cs.Engine(threads=threads)
    before = engine.see(cs.Scene(), SIGHT)

    def check() -> None:
        assert np.array_equal(brute.matrix(before), OPEN)
        assert np.array_equal(brute.matrix(engine.see(cs.Scene(), SIGHT)), OPEN)

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0

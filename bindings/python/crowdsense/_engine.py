"""The engine."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Point, count, expect, shaped, to_world, typed
from ._frames import Arrays, candidate_arrays, hearing_arrays, kept_ids, sight_arrays, sight_ids
from ._inputs import Listeners, Noises, Sight
from ._results import Hearings, Sightings
from ._scene import Scene


@dataclass(frozen=True, slots=True)
class Verdict:
    """Why an observer does or does not see a target. It is true if it does, and prints as a sentence."""

    name: str
    """`seen`, or the rule that refused it: `disabled`, `itself`, `filtered`, `hidden`, `too_far`, `too_near`,
    `at_eye`, `outside_fov`, `occluded`, `behind_body`, `vetoed` or `not_nearest`."""
    text: str
    margin: float | None = None
    """By how much the rule was missed: in degrees for `outside_fov`, and else a distance."""
    occluder: int | None = None
    """The nearest occluder in the way."""
    point: Point | None = None
    """Where the sight line meets it."""
    body: int | None = None
    """The target whose body is in the way."""
    nearer: int | None = None
    """For `not_nearest`, how many visible targets come first."""
    distance: float | None = None
    exposure: float | None = None

    def __bool__(self) -> bool:
        return self.name == "seen"

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Stats:
    """What each stage of a frame did: three counts, then times in seconds.

    `check`, `index` and `sweep` follow each other on the clock. The rest are parts of the sweep, summed over threads.
    """

    candidates: int
    in_cone: int
    pairs: int
    check: float
    index: float
    sweep: float
    cone: float
    occlusion: float
    bodies: float
    select: float


class Engine:
    """Answers a frame's questions, with the GIL released. Keep one from tick to tick: it reuses its memory.

    A result depends on the frame's inputs alone. Several threads may use one engine at once, and it works after a fork.
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        backend: str | None = None,
        pair_limit: int = _native.DEFAULT_PAIR_LIMIT,
        stats: bool = False,
    ) -> None:
        """
        `threads` gives it a pool of its own; by default engines share one with a thread for each core. `backend` is one
        of `Engine.backends()`, by default the fastest. A frame with more than `pair_limit` pairs raises
        `PairLimitError`. Gathering `stats` slows a frame.
        """
        threads = None if threads is None else count("threads", threads, least=1)
        self._backend = self.backends()[-1] if backend is None else str(backend).lower()
        self._settings = threads, self._backend, count("pair_limit", pair_limit), bool(stats)
        self._native = _native.Engine(*self._settings)

    @staticmethod
    def backends() -> list[str]:
        """The instruction sets that this processor runs, slowest first. All give the same results."""
        return _native.backends()

    @property
    def backend(self) -> str:
        """The instruction set in use."""
        return self._backend

    @property
    def stats(self) -> Stats | None:
        """The counts and times of the last frame that succeeded, if the engine gathers them."""
        stats = self._native.stats()
        return stats and Stats(*stats[0], *stats[1])

    def see(self, scene: Scene, sight: Sight) -> Sightings:
        """Finds who sees whom."""
        arrays = self._prepare(scene, sight)
        order = arrays["order"].lower()
        by_distance = order == "distance" or (order == "any" and sight.nearest is not None)
        native = self._native.see(scene._native, arrays)
        return Sightings(native, scene.origin, sight_ids(arrays), details=arrays["details"], by_distance=by_distance)

    def count(self, scene: Scene, sight: Sight) -> NDArray[np.int32]:
        """Counts the targets that each observer sees. No pair is stored, unless there is a predicate."""
        arrays = self._prepare(scene, sight)
        return self._native.count(scene._native, arrays).view(np.int32)

    def hear(self, scene: Scene, listeners: Listeners, noises: Noises) -> Hearings:
        """Finds who hears what. It is quickest after `see` on the same crowd."""
        expect("scene", scene, Scene)
        ears, sounds = hearing_arrays(listeners, noises, scene.origin)
        return Hearings(self._native.hear(scene._native, ears, sounds), scene.origin, kept_ids(ears))

    def explain(self, scene: Scene, sight: Sight, observer: int, target: int) -> Verdict:
        """Why an observer does or does not see a target. It reads the whole frame, so it is not for every pair."""
        arrays = self._prepare(scene, sight)
        fields = self._native.explain(scene._native, arrays, count("observer", observer), count("target", target))
        if "point" in fields:
            fields["point"] = to_world(fields["point"], scene.origin)
        return Verdict(**fields)

    def __reduce__(self) -> tuple[object, ...]:
        """An engine pickles as its settings, except for the back end, which another machine may lack."""
        threads, _, pair_limit, stats = self._settings
        return partial(Engine, threads=threads, pair_limit=pair_limit, stats=stats), ()

    def _prepare(self, scene: Scene, sight: Sight) -> Arrays:
        """A predicate is asked once, about the pairs of a first sweep. The frame then looks up its answers."""
        expect("scene", scene, Scene)
        arrays = sight_arrays(sight, scene.origin)
        if sight.targets is not None and sight.targets.body_radius is not None:
            scene._check_up("bodies", arrays["observers"]["position"])
        if sight.predicate is not None:
            native = self._native.see(scene._native, candidate_arrays(arrays))
            found = Sightings(native, scene.origin, (None, None), details=False, by_distance=False)
            keep = typed("the predicate's answer", sight.predicate(found.observers, found.targets), np.bool_)
            arrays["answers"] = (
                found.offsets,
                found.targets,
                shaped("the predicate's answer", keep, (found.pair_count,)),
            )
        return arrays

"""The engine."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import bits, expect, read_only, shaped
from ._frames import hearing_arrays, keep, segment_arrays, sight_arrays, sight_sets
from ._hits import FirstHits, Hits
from ._inputs import Listeners, Noises, Observers, Segments, Sight, Targets
from ._maps import Floor, FloorMaps, IsovistMeasures, Measure, map_sets
from ._native import Cancel
from ._numbers import count, flags, number, typed
from ._reductions import Nearest, Reductions, Term, Totals, term_fields
from ._results import Hearings, Sightings
from ._route import Leg, Route
from ._scans import Scans
from ._scene import Scene, upright_arrays
from ._source import Table
from ._tables import TargetTable, as_targets
from ._verdict import Verdict
from ._worlds import Arrays, by_world, in_row_order, row_of, within_world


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
        memory_limit: int = _native.DEFAULT_MEMORY_LIMIT,
        stats: bool = False,
        cancel: Cancel | None = None,
    ) -> None:
        """
        `threads` gives it a pool of its own; by default engines share one with a thread for each core. `backend` is one
        of `Engine.backends()`, by default the fastest. A frame with more than `pair_limit` pairs, or whose results take
        more than `memory_limit` bytes, raises `PairLimitError`. Gathering `stats` slows a frame. Ctrl-C ends a long
        frame, and so does `cancel`, from any thread.
        """
        if cancel is not None:
            expect("cancel", cancel, Cancel)
        threads = None if threads is None else count("threads", threads, least=1)
        self._backend = self.backends()[-1] if backend is None else str(backend).lower()
        limits = count("pair_limit", pair_limit), count("memory_limit", memory_limit)
        self._settings = threads, self._backend, limits, bool(stats)
        self._native = _native.Engine(*self._settings, cancel)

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
        arrays, candidates = self._prepare(scene, sight)
        # A tracker reads these later, and must find them as they were.
        tracked = "id", "world", "awake", "present", "category", "rise", "decay", "position"
        keep(tracked, arrays["observers"], arrays["targets"], arrays["further_targets"])
        return Sightings(self._native.see(scene._native, arrays, candidates), sight, arrays)

    def count(self, scene: Scene, sight: Sight) -> NDArray[np.int32]:
        """Counts the targets that each observer sees. No pair is stored, unless there is a predicate."""
        arrays, candidates = self._prepare(scene, sight)
        if candidates is None:
            counts = self._native.count(scene._native, arrays).view(np.int32)
        else:
            counts = np.diff(self._native.see(scene._native, arrays, candidates).offsets()).astype(np.int32)
        return by_world(counts, arrays["observers"]["batch"])

    def reduce(self, scene: Scene, sight: Sight, columns: ArrayLike) -> Reductions:
        """The count, sum, mean, least and greatest of the values of the targets that each observer sees.

        `columns` has a row for each target: one finite number, or several, such as a position.
        """
        arrays, _ = self._prepare(scene, sight)
        observers, targets = sight_sets(arrays)
        values, rows = typed("columns", columns, np.float64), targets["batch"] or (len(targets["position"]),)
        each = values.shape[len(rows) :]
        table = shaped("columns", values, rows + each).reshape(math.prod(rows), math.prod(each))
        counts, reduced = self._native.reduce(scene._native, arrays, in_row_order(table, targets["batch"]))
        shape = observers["batch"] or counts.shape
        return Reductions(counts.view(np.int32).reshape(shape), *(part.reshape(shape + each) for part in reduced))

    def reduce_weighted(self, scene: Scene, sight: Sight, terms: Term | Iterable[Term]) -> Totals:
        """Sums a term over each observer's list. A list of terms adds an axis after the observers'."""
        arrays, _ = self._prepare(scene, sight)
        observers, targets = sight_sets(arrays)
        given = [terms] if isinstance(terms, Term) else list(terms)
        fields = [term_fields(f"terms[{at}]", term, targets) for at, term in enumerate(given)]
        shape = (*(observers["batch"] or [len(observers["position"])]), *[len(given)] * (not isinstance(terms, Term)))
        totals = self._native.reduce_weighted(scene._native, arrays, fields).reshape(*shape, 4)
        sets = filter(None, (observers, arrays["targets"], arrays["further_targets"]))
        summed = [values for _, _, values, *_ in fields] + [
            it[field] for it in sets for field in ("position", "points")
        ]
        width = 3 if any(np.shape(values)[1:] == (3,) for values in summed) else 2
        if isinstance(terms, Term) and terms.summand == "numbers":
            return Totals(totals[..., 0], totals[..., 3])
        return Totals(totals[..., :width], totals[..., 3])

    def nearest(self, scene: Scene, sight: Sight) -> Nearest:
        """Each observer's nearest visible targets, as dense arrays. `sight.nearest` says how many."""
        arrays, _ = self._prepare(scene, sight)
        observers, targets = sight_sets(arrays)
        scene._check_up("offsets", observers["position"])
        rows, offsets = self._native.nearest(scene._native, arrays)
        shape = (*(observers["batch"] or [len(observers["position"])]), arrays["nearest"])
        return Nearest(within_world(rows.view(np.int32), targets["batch"]).reshape(shape), offsets.reshape(*shape, 3))

    def hear(self, scene: Scene, listeners: Listeners, noises: Noises) -> Hearings:
        """Finds who hears what. It is quickest after `see` on the same crowd."""
        expect("scene", scene, Scene)
        ears, sounds = hearing_arrays(listeners, noises)
        keep(("id", "world", "present"), ears)
        return Hearings(self._native.hear(scene._native, (ears, sounds)), listeners, ears, sounds)

    def explain_hearing(
        self,
        scene: Scene,
        listeners: Listeners,
        noises: Noises,
        listener: int | tuple[int, int],
        noise: int | tuple[int, int],
    ) -> Route:
        """Why a listener does or does not hear a noise, leg by leg. It reads the whole frame, as `explain` does."""
        expect("scene", scene, Scene)
        ears, sounds = hearing_arrays(listeners, noises)
        pair = row_of("listener", listener, ears["batch"]), row_of("noise", noise, sounds["batch"])
        fields = self._native.explain_hearing(scene._native, (ears, sounds), pair)
        legs = (Leg(tuple(start), tuple(end), *rest) for (start, end), *rest in fields.pop("legs"))
        return Route(legs=tuple(legs), **fields)

    def scan(
        self,
        scene: Scene,
        sight: Sight,
        rays: int,
        *,
        elevations_degrees: ArrayLike = 0.0,
        categories: int | None = None,
    ) -> Scans:
        """Casts `rays` rays across each observer's field of view, against occluders and the targets' bodies.

        A list of elevations, from -90 to 90, adds an axis before the rays'. With `categories`, the rays meet only the
        bodies of targets that share a bit with it. A frame may have as many rays as a fifth of the pair limit.
        """
        arrays, rays = upright_arrays("scans", scene, sight), count("rays", rays, least=1)
        observers, targets = sight_sets(arrays)
        angles = shaped("elevations_degrees", typed("elevations_degrees", elevations_degrees, np.float32), (None,), ())
        named = None if categories is None else bits("categories", categories)
        distances, occluders, rows, met = self._native.scan(scene._native, arrays, rays, angles.ravel().tolist(), named)
        bodies = within_world(rows.view(np.int32), targets["batch"])
        columns: list[NDArray[Any]] = [distances, occluders.view(np.int64), bodies, met]
        shape = (*(observers["batch"] or [len(observers["position"])]), *angles.shape, rays)
        return Scans(*(column.reshape(shape) for column in columns))

    def isovists(
        self,
        scene: Scene,
        sight: Sight,
        *,
        observers: ArrayLike | None = None,
        bodies: bool = False,
        max_range: float = math.inf,
    ) -> IsovistMeasures:
        """Measures every observer's isovist, or those of `observers`, in that order. No outline is stored.

        With `bodies`, the targets' bodies cut the isovists. An infinite range needs a `max_range`.
        """
        chosen = None if observers is None else shaped("observers", typed("observers", observers, np.uint32), (None,))
        arrays, reach = upright_arrays("isovists", scene, sight), number("max_range", max_range)
        found = _native.isovists(self._native, scene._native, arrays, bool(bodies), reach, chosen)
        batch = arrays["observers"]["batch"] if chosen is None else None
        return IsovistMeasures(**{name: by_world(column, batch) for name, column in found.items()})

    def map(
        self,
        scene: Scene,
        floor: Floor,
        measures: Measure | Iterable[Measure],
        *,
        observers: Observers | None = None,
        signs: Targets | TargetTable | Table | None = None,
        noises: Noises | None = None,
        bodies: Targets | None = None,
        range: float | None = None,
        mask: int = 0xFFFF_FFFF,
        threshold: float = 0.0,
        progress: Callable[[float], object] | None = None,
    ) -> FloorMaps:
        """Finds the value of one or more measures at each spot of a floor, in world 0.

        - "area", "perimeter", "occlusivity", "drift", "min_radial" and "max_radial" are of the spot's isovist.
        - "connectivity" is how many other spots it sees.
        - "coverage" is how many of the `observers` see it. Their identities are indices into `bodies`.
        - "signs" is how many of the `signs` can be read from it. They are `Targets`, or a table as for `replay`.
        - "received" is the summed level of the `noises` that reach `threshold` there, in dB, or else NaN.

        A spot sees as far as `range`: by default 30 for signs, and else without limit. It is blocked by the layers of
        `mask` and by any `bodies`. `progress` is called now and then, on any thread, with the share that is done.
        """
        expect("scene", scene, Scene)
        expect("floor", floor, Floor)
        signs = None if signs is None else as_targets("signs", signs)
        arrays: dict[str, Any] = map_sets(observers, signs, bodies, noises) | {
            "measures": [measures] if isinstance(measures, str) else list(measures),
            "range": None if range is None else number("range", range),
            "mask": bits("mask", mask),
            "threshold": number("threshold", threshold),
        }
        return FloorMaps(scene, floor, _native.map_floor(self._native, scene._native, floor._native, arrays, progress))

    def are_clear(self, scene: Scene, segments: Segments) -> NDArray[np.bool_]:
        """Says for each segment whether nothing on its mask blocks it."""
        expect("scene", scene, Scene)
        arrays = segment_arrays(segments)
        return by_world(self._native.are_clear(scene._native, arrays), arrays["batch"])

    def first_hits(self, scene: Scene, segments: Segments) -> FirstHits:
        """Finds the nearest occluder on each segment."""
        expect("scene", scene, Scene)
        arrays = segment_arrays(segments)
        columns = _hit_columns(self._native.first_hits(scene._native, arrays))
        return FirstHits(*(by_world(column, arrays["batch"]) for column in columns))

    def all_hits(self, scene: Scene, segments: Segments) -> Hits:
        """Finds everything that each segment crosses. The hits count towards the pair limit."""
        expect("scene", scene, Scene)
        offsets, hits = self._native.all_hits(scene._native, segment_arrays(segments))
        return Hits(offsets, *_hit_columns(hits))

    def explain(
        self, scene: Scene, sight: Sight, observer: int | tuple[int, int], target: int | tuple[int, int]
    ) -> Verdict:
        """Why an observer does or does not see a target. It reads the whole frame, so it is not for every pair.

        In a batch of worlds, each of the two is `(world, index)`.
        """
        arrays, _ = self._prepare(scene, sight)
        observers, targets = sight_sets(arrays)
        rows = row_of("observer", observer, observers["batch"]), row_of("target", target, targets["batch"])
        fields = self._native.explain(scene._native, arrays, rows)
        if fields["body"] is not None and targets["batch"]:
            fields["body"] = int(within_world(np.array(fields["body"], np.int32), targets["batch"]))
        return Verdict(**fields)

    def __reduce__(self) -> tuple[object, ...]:
        """An engine pickles as its settings, without its `Cancel` or its back end, which another machine may lack."""
        threads, _, (pairs, memory), stats = self._settings
        return partial(Engine, threads=threads, pair_limit=pairs, memory_limit=memory, stats=stats), ()

    def _prepare(self, scene: Scene, sight: Sight) -> tuple[Arrays, _native.Sightings | None]:
        """A frame's arrays. With a predicate they hold its answers, and come with the candidates that it judged."""
        expect("scene", scene, Scene)
        arrays = sight_arrays(sight)
        if scene.up is None:
            _check_open_ground(scene, arrays)
        if sight.predicate is None:
            return arrays, None
        candidates = self._native.see(scene._native, arrays | {"nearest": None, "order": "any"}, None)
        offsets, indices = candidates.candidates()
        targets = read_only(indices).view(np.int32)
        pairs = _pairs(arrays, np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets)), targets)
        answer = flags("the predicate's answer", sight.predicate(*pairs))
        arrays["answers"] = offsets, targets, shaped("the predicate's answer", answer, targets.shape)
        return arrays, candidates


def _check_open_ground(scene: Scene, sight: Arrays) -> None:
    """Refuses what would have to guess which way is up."""
    eyes = sight["observers"]
    if eyes["position"].shape[1] == 2:
        return
    if any(sight[name] and sight[name]["body_radius"] is not None for name in ("targets", "further_targets")):
        scene._check_up("bodies", eyes["position"])
    if eyes["vertical_fov"] is not None and (eyes["up"] is None or not eyes["up"].any(axis=-1).all()):
        scene._check_up("vertical fields of view", eyes["position"])
    if scene._has_plan_smoke:
        scene._check_up("eyes among 2D smoke", eyes["position"])


def _pairs(sight: Arrays, observers: NDArray[np.int32], targets: NDArray[np.int32]) -> list[NDArray[np.int32]]:
    """A predicate's arguments, from the rows of the pairs."""
    eyes, seen = sight_sets(sight)
    pairs = [within_world(observers, eyes["batch"]), within_world(targets, seen["batch"])]
    for rows, batch in ((observers, eyes["batch"]), (targets, seen["batch"])):
        if batch:
            return [rows // np.int32(max(batch[1], 1)), *pairs]
    return pairs


def _hit_columns(hits: Arrays) -> list[NDArray[Any]]:
    return [hits["occluders"], np.column_stack([hits[axis] for axis in "xyz"]), hits["distances"]]

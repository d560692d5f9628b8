// The slider's stops: one for each drawn frame, some for each empty stretch, and one for the frame that ends that.

/**
 * Each has a `time` and the `index` of its frame. In an empty stretch that is the frame before, and `isGap` is set.
 * `isDrawn` is set if the page holds the people of that moment.
 */
const stops = [];
/** For each frame, the place in `stops` of the last at or before it. */
const stopBefore = [];
/** Enough to tell two frames apart. */
const DECIMALS = clamp(Math.ceil(-Math.log10(data.interval) - 0.01), 2, 9);
const gaps = new Set(data.gaps);

data.times.forEach((time, index) => {
  const isDrawn = index % data.every === 0;
  stopBefore.push(isDrawn || gaps.has(index - 1) ? stops.push({ time, index, isDrawn }) - 1 : stopBefore[index - 1]);
  if (!gaps.has(index)) return;
  const [start, end] = [time + data.interval, data.times[index + 1]];
  // Empty stretches get about half of the slider at most, so that a night does not crowd out the day.
  const count = Math.ceil(Math.min(Math.round((end - start) / data.interval), data.times.length / gaps.size) / data.every);
  for (let nth = 0; nth < count; nth++) stops.push({ time: start + ((end - start) * nth) / count, index, isGap: true });
});

const lastStop = stops.length - 1;

/** The stops at which a visit starts and ends. If it has no drawn frame, both are the last stop before its end. */
function stopsOf([first, last]) {
  return [stopBefore[Math.min(Math.ceil(first / data.every) * data.every, last)], stopBefore[last]];
}

/** The first stop that shows someone from a frame on, or else the last of that visit. */
const stopFrom = (who, index) => stopsOf([index, visitsOf(who).find(([, last]) => last >= index)[1]])[0];

/** The first and last frame of each stretch for which someone is present. */
function visitsOf(who) {
  const visits = [];
  for (let [first, last] of data.visits[who]) {
    for (let index = first; index <= last; index++) {
      if (index < last && !gaps.has(index)) continue;
      visits.push([first, index]);
      first = index + 1;
    }
  }
  return visits;
}

function nearest(items, distance) {
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best), items[0]);
}

/** The stop nearest to this one at which someone is present. */
function stopWith(who, stop) {
  const candidates = visitsOf(who).map((visit) => clamp(stop, ...stopsOf(visit)));
  return nearest(candidates, (candidate) => Math.abs(candidate - stop));
}

/** The frame whose number is nearest, since a page may hold only some of a recording's frames. */
function frameNear(number) {
  const drawn = stops.filter((stop) => stop.isDrawn).map((stop) => stop.index);
  return nearest(drawn, (index) => Math.abs(data.numbers[index] - number));
}

// The clock, the slider and playing.

const scrub = element("scrub");

/** The visits that the slider's marks show. */
let markedVisits = null;
/** When the clock was last moved on, by the page's time, or null if it is not running. */
let lastTick = null;

function clockText() {
  if (lastStop < 0) return "No frames";
  const { time, index, isGap, isDrawn } = stops[state.stop];
  const seconds = (people(state.frame.agents).length ? time : state.time).toFixed(DECIMALS);
  if (isGap) return `${seconds} s · nobody present`;
  return `${seconds} s · frame ${data.numbers[index]}${isDrawn ? "" : " is skipped"}`;
}

/** Lays a bar along the slider for each pair of stops. */
function markSlider(layer, spans) {
  const share = (stop) => `${(100 * stop) / Math.max(lastStop, 1)}%`;
  layer.replaceChildren();
  for (const [first, last] of spans) {
    layer.append(make("i", { style: `left: ${share(first)}; width: ${share(last - first)}` }));
  }
}

function tick(now) {
  if (!state.isPlaying) {
    lastTick = null;
    return;
  }
  requestAnimationFrame(tick);
  const time = state.time + (Math.max(now - lastTick, 0) / 1000) * element("speed").value;
  lastTick = now;
  let due = state.stop;
  while (due < lastStop && stops[due + 1].time <= time) due++;
  state.time = time;
  if (due === lastStop) seek(due);
  else if (due !== state.stop || shadingAt(stops[due], time) !== (state.smoke?.index ?? null)) show(due, { time });
  else setText(element("clock"), clockText());
}

views.push(() => {
  setText(element("play"), state.isPlaying ? "Pause" : "Play");
  setText(element("clock"), clockText());
  scrub.value = state.stop;
  scrub.setAttribute("aria-valuetext", clockText());
  if (markedVisits !== state.visits) {
    markedVisits = state.visits;
    markSlider(element("visit-marks"), markedVisits.map(stopsOf));
  }
  if (state.isPlaying && lastTick === null) {
    lastTick = performance.now();
    requestAnimationFrame(tick);
  }
});

scrub.max = Math.max(lastStop, 0);
scrub.oninput = () => seek(scrub.valueAsNumber);
markSlider(element("gap-marks"), data.gaps.map((index) => [stopBefore[index] + 0.5, stopBefore[index + 1] - 0.5]));
element("play").onclick = togglePlaying;
element("back").onclick = () => step(-1);
element("forward").onclick = () => step(1);

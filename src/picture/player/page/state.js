// What the player shows, and every way to change it. Each part of the page redraws itself from this.

const state = {
  stop: 0,
  /** The recording's time, which runs on between stops while it plays. */
  time: 0,
  isPlaying: false,
  frame: { agents: [], noises: [] },
  plan: null,
  walls: [],
  smoke: null,
  /** The chosen person, who stays chosen while absent, and the stretches for which they are present. */
  who: null,
  visits: [],
  isFollowing: false,
  /** Subjects, each `{ who }` or `{ noise }`: the one that a list points at for now, and the noise last pressed. */
  pointed: null,
  pinned: null,
};

const views = [];
const people = (agents) => agents.filter((agent) => !agent.isSign).map((agent) => agent.who);
const findAgent = (who) => state.frame.agents.find((agent) => agent.who === who);
const findSubject = (subject) => subject && (state.frame.noises[subject.noise] ?? findAgent(subject.who));

function nameOf({ who, noise, name, source }) {
  if (noise === undefined) return data.names[who];
  return source ? `noise ${name} from agent ${nameOf(source)}` : `noise ${name}`;
}

/** The chosen agent, with those whom it sees, those who see it and what it hears. */
function perception() {
  const { agents, noises } = state.frame;
  const chosen = findAgent(state.who);
  const row = agents.indexOf(chosen);
  return {
    chosen,
    seen: chosen?.sees.map((target) => agents[target]) ?? [],
    watchers: chosen ? agents.filter((agent) => agent.sees.includes(row)) : [],
    heard: chosen?.hears.map((hearing) => ({ ...noises[hearing.noise], ...hearing })) ?? [],
  };
}

function update(changes) {
  Object.assign(state, changes);
  const now = perception();
  if (state.isFollowing && now.chosen) camera.moveTo(now.chosen.at);
  for (const view of views) view(now);
}

/** The index of the smoke at a stop, at a time from its own on. */
function shadingAt({ index, isDrawn }, time) {
  const drawn = Math.floor(index / data.every);
  const isSince = ([since]) => !isDrawn && data.times[drawn * data.every] < since && since <= time + 1e-9;
  return (data.smokeChanges.findLast(isSince) ?? [, data.smokeOf[drawn]])[1];
}

function show(wanted, changes) {
  if (lastStop < 0) return update();
  const stop = clamp(wanted, 0, lastStop);
  const { time, index, isDrawn } = stops[stop];
  const drawn = Math.floor(index / data.every);
  const plan = data.planOf[drawn];
  const walls = plan === state.plan ? state.walls : decodePlan(plan);
  const shading = shadingAt(stops[stop], changes?.time ?? time);
  const smoke = shading === null ? null : shading === state.smoke?.index ? state.smoke : decodeSmoke(shading);
  const whole = decodeFrame(drawn);
  const frame = isDrawn ? whole : { agents: whole.agents.filter((agent) => agent.isSign), noises: [] };
  update({ stop, time, frame, plan, walls, smoke, ...changes });
}

const seek = (stop) => show(stop, { isPlaying: false });

/** Goes one frame on or back. An empty stretch counts as one. */
function step(direction) {
  let stop = state.stop + direction;
  while (stops[state.stop]?.isGap && stops[stop]?.isGap) stop += direction;
  seek(stop);
}

/** Goes to the next or the last frame in which the chosen person comes or goes. */
function stepVisit(direction) {
  const ends = state.visits.flatMap(stopsOf);
  const stop = direction > 0 ? ends.find((end) => end > state.stop) : ends.findLast((end) => end < state.stop);
  if (stop !== undefined) seek(stop);
}

function togglePlaying() {
  if (state.isPlaying) update({ isPlaying: false });
  else if (state.stop < lastStop) update({ isPlaying: true });
  else show(0, { isPlaying: lastStop > 0 });
}

function choose(who) {
  const visits = who === null || signs.has(who) ? [] : visitsOf(who);
  update({ who, visits, isFollowing: state.isFollowing && who !== null, pointed: null, pinned: null });
}

/** Chooses someone, goes to them in time and on the map, and follows them. */
function goTo(who) {
  if (!findAgent(who)) seek(stopWith(who, state.stop));
  camera.closeIn(data.range);
  state.isFollowing = true;
  choose(who);
}

function toggleFollowing() {
  if (state.isFollowing) update({ isFollowing: false });
  else if (state.who !== null) goTo(state.who);
}

/** Marks a noise on the map, and zooms out until it is in view beside the chosen agent. */
function pinNoise(noise) {
  const [{ at }, chosen] = [state.frame.noises[noise] ?? {}, findAgent(state.who)];
  if (at && chosen && !camera.shows(at, -20)) {
    camera.moveTo(chosen.at);
    camera.zoom(Math.min(1, (0.4 * Math.min(...camera.size)) / (distance(at, chosen.at) * camera.scale)));
  }
  update({ pinned: { noise } });
}

function pan(pixels) {
  camera.pan(pixels);
  update({ isFollowing: false });
}

function zoom(factor, pixel) {
  camera.zoom(factor, pixel);
  update();
}

function fit() {
  camera.fit();
  update({ isFollowing: false });
}

// The side panel: the chosen person, and the lists of what they perceive.

/** The most entries in one list. */
const LISTED = 300;
/** How long, in milliseconds, a click may come after its finger has lifted. */
const CLICK_DELAY = 350;

const panel = element("panel");
const collator = new Intl.Collator("en", { numeric: true });
const byName = (a, b) => collator.compare(data.names[a], data.names[b]) || a - b;
const personEntry = (who) => ({ key: who, text: data.names[who], act: () => goTo(who), subject: { who } });

/** The lists stand still from a press until its click, so that the name under a finger stays the one pressed. */
let isHeld = false;
let releaseTimer;

function noiseEntry(heard) {
  const { noise, percent } = heard;
  const text = `${nameOf(heard)} · ${percent || "under 1"}%`;
  return { key: noise, text, act: () => pinNoise(noise), subject: { noise } };
}

function visitEntries(visit) {
  const [from, to] = visit.map((index) => data.numbers[index]);
  const texts = visit[0] === visit[1] ? [`frame ${from}`] : [`from frame ${from}`, `to frame ${to}`];
  return texts.map((text, end) => ({ key: `${visit[0]} ${end}`, text, act: () => seek(stopsOf(visit)[end]) }));
}

/** Pressing it goes to the moment at which the chosen person first sees the sign, or else marks the sign. */
function signEntry(who, inSight) {
  const first = data.firstSightings[state.who][who];
  const when = first === undefined ? "never seen" : `first seen at ${data.times[first].toFixed(DECIMALS)} s`;
  const act = () => {
    if (first !== undefined) seek(stopFrom(state.who, first));
    update({ pinned: { who } });
  };
  return { key: who, text: `${data.names[who]} · ${inSight ? "in sight · " : ""}${when}`, act, subject: { who } };
}

function fillSection(id, items, entriesOf) {
  const cut = items.length > LISTED ? ` (${LISTED} listed)` : "";
  setText(element(`${id}-count`), items.length.toLocaleString("en") + cut);
  fillList(element(id), items.slice(0, LISTED).flatMap(entriesOf));
}

function describe({ chosen, seen, watchers, heard }) {
  const { who, frame } = state;
  const pairs = frame.agents.reduce((sum, agent) => sum + agent.sees.length, 0);
  setText(element("totals"), `${counted(people(frame.agents).length, "agent")}, ${counted(pairs, "sighting")}`);
  element("agent").hidden = who === null;
  element("hint").hidden = who !== null;
  element("follow").setAttribute("aria-pressed", state.isFollowing);
  if (who === null) return;
  element("agent").classList.toggle("sign", signs.has(who));
  setText(element("name"), data.names[who]);
  setText(element("id"), signs.has(who) ? "A sign." : data.ids[who] === data.names[who] ? "" : `id ${data.ids[who]}`);
  element("absent").hidden = Boolean(chosen);
  element("smoke-note").hidden = !(data.hasSmoke && chosen?.fan.length);
  element("agent").classList.toggle("unseen", !data.seesPeople && !signs.has(who));
  fillSection("visits", state.visits, visitEntries);
  fillSection("hears", [...heard].sort((a, b) => a.noise - b.noise), noiseEntry);
  fillSection("sees", people(seen).sort(byName), personEntry);
  fillSection("seen-by", people(watchers).sort(byName), personEntry);

  // Those that it sees soonest come first, so that a long list keeps them.
  const [inSight, firsts] = [new Set(seen.map((agent) => agent.who)), data.firstSightings[who]];
  const bySighting = (a, b) => (firsts[a] ?? data.times.length) - (firsts[b] ?? data.times.length) || byName(a, b);
  fillSection("signs", [...signs].sort(bySighting), (sign) => signEntry(sign, inSight.has(sign)));
}

function setHeld(held) {
  clearTimeout(releaseTimer);
  isHeld = held;
  if (!held) describe(perception());
}

function pointAt(subject = null) {
  if (subject !== state.pointed) update({ pointed: subject });
}

views.push((now) => isHeld || describe(now));

panel.onpointerdown = () => setHeld(true);
panel.onclick = () => setHeld(false);
onpointerup = onpointercancel = () => {
  if (isHeld) releaseTimer = setTimeout(setHeld, CLICK_DELAY, false);
};
panel.onpointerover = (event) => pointAt(event.target.subject);
panel.onpointerleave = () => pointAt(null);
panel.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && pointAt(target.subject));
// Focus also leaves a row while the row is being removed, and the lists must not be refilled in the middle of that.
panel.addEventListener("focusout", () => queueMicrotask(() => panel.matches(":focus-within") || pointAt(null)));
element("follow").onclick = toggleFollowing;
element("close").onclick = () => {
  choose(null);
  map.focus();
};
document.title = element("title").textContent = data.title;
element("skips").hidden = data.every === 1;
setText(element("skips"), `Shows 1 frame in ${data.every}. Visits and first sightings come from every frame.`);

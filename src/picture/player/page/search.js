// Finds a person or a sign by id or name among all frames, or a frame by its number.

const MOST_MATCHES = 12;
const search = element("search");

/** What is typed for the letters that Unicode does not take apart. */
const TYPED = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ħ: "h", ß: "ss", æ: "ae", œ: "oe", þ: "th", "’": "'" };
/** Without letter case and accents. */
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/./gu, (it) => TYPED[it] ?? it);
const spellings = data.names.map((name, who) => [name, data.ids[who]].map((text) => ({ text, plain: plain(text) })));

/** Those whose id or name is the query, and then those where it starts so or holds it. Signs follow people. */
function matching(query) {
  const wanted = plain(query);
  const inOrder = (a, b) => signs.has(a) - signs.has(b) || byName(a, b);
  const passing = (test) => [...spellings.keys()].filter((who) => spellings[who].some(test)).sort(inOrder);
  const exact = new Set([(it) => it.text === query, (it) => it.plain === wanted].flatMap(passing));
  const partly = new Set([(it) => it.plain.startsWith(wanted), (it) => it.plain.includes(wanted)].flatMap(passing));
  return [[...exact], [...partly].filter((who) => !exact.has(who))];
}

function matchEntry(who) {
  const [name, id] = [data.names[who], data.ids[who]];
  return { ...personEntry(who), text: signs.has(who) ? `sign: ${name}` : id === name ? name : `${name} (id ${id})` };
}

/** The frame with that number, or else the nearest. */
function frameEntries(query) {
  const [, number] = query.match(/^(?:frame\s*)?(-?\d+)$/i) ?? [];
  if (number === undefined || lastStop < 0) return [[], []];
  const index = frameNear(Number(number));
  const entry = (label) => [{ key: "frame", text: `${label} ${data.numbers[index]}`, act: () => seek(stopBefore[index]) }];
  const entries = entry(data.numbers[index] === Number(number) ? "frame" : "nearest frame:");
  return data.numbers.includes(Number(number)) ? [entries, []] : [[], entries];
}

function listMatches() {
  const query = search.value.trim();
  const [[exact, partly], [frame, nearFrame]] = [query ? matching(query) : [[], []], frameEntries(query)];
  const [first, rest] = [exact.slice(0, MOST_MATCHES), partly.slice(0, Math.max(MOST_MATCHES - exact.length, 0))];
  const entries = [...first.map(matchEntry), ...frame, ...rest.map(matchEntry), ...nearFrame];
  fillList(element("matches"), entries);
  const count = exact.length + partly.length;
  const more = count > MOST_MATCHES ? `${MOST_MATCHES} of ${count.toLocaleString("en")} listed.` : "";
  setText(element("match-note"), query && !entries.length ? "Nobody has that id or name." : more);
}

/** Hands the keyboard to the map, where the keys work again. */
function endSearch() {
  search.value = "";
  map.focus();
  listMatches();
}

search.oninput = listMatches;
search.onkeydown = (event) => {
  if (event.isComposing) return;
  if (event.key === "Enter") element("matches").querySelector("button")?.click();
  if (event.key === "Escape") endSearch();
};
element("matches").onclick = (event) => event.target.matches("button") && endSearch();

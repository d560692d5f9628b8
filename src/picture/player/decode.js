// Reads the frames that encode.rs wrote.

const data = JSON.parse(document.getElementById("data").textContent);

function reader(base64) {
  const bytes = atob(base64);
  let next = 0;
  const count = () => {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = bytes.charCodeAt(next++);
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  };
  const signed = () => {
    const value = count();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  };
  const list = (item) => Array.from({ length: count() }, item);
  const point = (step) => [signed() * step, signed() * step];
  const path = (x, y, step) => list(() => [(x += signed() * step), (y += signed() * step)]);
  const indices = (last = 0) => list(() => (last += count()));
  return { count, signed, list, point, path, indices };
}

function decodeFrame(index) {
  const read = reader(data.frames[index]);
  const agents = read.list(() => {
    const who = read.count();
    const at = read.point(data.step);
    const radius = read.count() * data.step;
    const degrees = read.count();
    const heading = degrees < 360 ? (degrees * Math.PI) / 180 : null;
    const fan = read.path(...at, 2 ** read.signed());
    const sees = read.indices();
    const hears = read.list(() => ({ noise: read.count(), percent: read.count() }));
    return { who, at, radius, heading, fan, sees, hears };
  });
  const noises = read.list(() => ({
    at: read.point(data.step),
    radius: read.count() * data.step,
    source: agents[read.count() - 1],
  }));
  return { agents, noises, plan: data.planOf[index] };
}

function decodePlan(index) {
  const read = reader(data.plans[index]);
  return read.list(() => ({ shaded: read.count() === 1, points: read.path(0, 0, data.step) }));
}

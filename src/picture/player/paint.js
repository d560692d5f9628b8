// Paints a frame through a camera, which has a centre and a scale in pixels a unit.

const colours = {
  ground: "#faf9f6", solid: "#e2dfd7", wall: "#3d4652", agent: "#6f88a8",
  chosen: "#1d2530", fan: "#ffb02e", seen: "#e8590c", noise: "#0c8f8f",
};

function paint(canvas, camera, walls, frame, chosen) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = pen.lineCap = "round";

  const place = ([x, y]) => [width / 2 + (x - camera.x) * camera.scale, height / 2 + (y - camera.y) * camera.scale];
  const trace = (points) => points.forEach((point, i) => (i ? pen.lineTo(...place(point)) : pen.moveTo(...place(point))));
  const circle = (at, radius) => pen.arc(...place(at), radius, 0, 2 * Math.PI);
  const each = (items, shape, finish) => {
    for (const item of items) {
      pen.beginPath();
      shape(item);
      finish();
    }
  };
  const fill = (colour, items, shape) => {
    pen.fillStyle = colour;
    each(items, shape, () => pen.fill());
  };
  const stroke = (colour, lineWidth, items, shape) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth });
    each(items, shape, () => pen.stroke());
  };

  const dot = Math.min(4.5, Math.max(1, 0.2 * camera.scale, 60 / Math.sqrt(frame.agents.length)));
  const size = (agent) => Math.max(dot, agent.radius * camera.scale);
  const nose = (agent) => {
    const [[x, y], radius] = [place(agent.at), size(agent)];
    const length = radius + Math.min(radius, 8);
    const spread = Math.acos(radius / length);
    pen.arc(x, y, radius, agent.heading + spread, agent.heading - spread);
    pen.lineTo(x + length * Math.cos(agent.heading), y + length * Math.sin(agent.heading));
  };
  const marker = (agent) => (agent.heading === null ? circle(agent.at, size(agent)) : nose(agent));
  const ring = (noise) => circle(noise.at, noise.radius * camera.scale);

  pen.fillStyle = colours.ground;
  pen.fillRect(0, 0, width, height);
  fill(colours.solid, walls.filter((wall) => wall.shaded), (wall) => trace(wall.points));
  if (chosen) fill(colours.fan + "55", [chosen.fan], trace);
  stroke(colours.wall, 1.4, walls, (wall) => trace(wall.points));
  stroke(colours.noise + "88", 1.2, frame.noises, ring);
  stroke(colours.noise, 1.5, frame.noises, (noise) => circle(noise.at, dot + 4));

  const seen = chosen?.sees.map((index) => frame.agents[index]) ?? [];
  const heard = chosen?.hears.map(({ noise }) => frame.noises[noise]) ?? [];
  const link = (other) => trace([chosen.at, other.at]);
  stroke(colours.seen + "88", 1, seen, link);
  stroke(colours.noise, 1.5, heard, link);
  fill(colours.agent, frame.agents, marker);
  fill(colours.seen, seen, marker);
  if (!chosen) return;
  const watchers = frame.agents.filter((agent) => agent.sees.some((index) => frame.agents[index] === chosen));
  stroke(colours.chosen, 1, watchers, (agent) => {
    marker(agent);
    pen.closePath();
  });
  fill(colours.chosen, [chosen], marker);
}

import { drawing, s } from "../lib/dom.js";
import { compact } from "../lib/format.js";
import { fit, marker, polyline } from "./plane.js";
import { replay } from "./replay.js";

const FRAMES = 200;

export function motion({ obstacles = [], start, goal, robot }, { path, cost }, { job, width }) {
  const robotAt = ([x, y]) => (robot ?? [[0, 0]]).map(([dx, dy]) => [x + dx, y + dy]);
  const { height, place } = fit([...obstacles.flat(), ...[start, goal, ...(path ?? [])].flatMap(robotAt)], width);
  const outline = (polygon) => `${polyline(polygon.map(place))}z`;
  const mover = s("path.robot", { d: outline(robotAt(start)) });
  const svg = drawing(
    "svg",
    width,
    height,
    `A route among ${obstacles.length} obstacles`,
    obstacles.map((polygon) => s("path.walls", { d: outline(polygon) })),
    (path ?? [goal]).map((corner) => s("path.robot.echo", { d: outline(robotAt(corner)) })),
    s("path.route", { d: polyline((path ?? []).map(place)) }),
    mover,
    marker("start", place(start), 6),
    marker("goal", place(goal), 6),
  );
  const show = (frame) => {
    const travelled = (cost * frame) / FRAMES;
    mover.setAttribute("d", outline(robotAt(along(path, travelled))));
    return `${compact(travelled)} travelled`;
  };
  return [svg, path && robot && replay({ last: FRAMES, durationMs: 3000, autoplay: job.status === "succeeded", show })];
}

function along(path, distance) {
  let left = distance;
  for (const [index, [x, y]] of path.slice(0, -1).entries()) {
    const [dx, dy] = [path[index + 1][0] - x, path[index + 1][1] - y];
    const length = Math.hypot(dx, dy);
    if (left < length) return [x + (dx * left) / length, y + (dy * left) / length];
    left -= length;
  }
  return path.at(-1);
}

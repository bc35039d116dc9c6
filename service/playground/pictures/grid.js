import { h, range, s } from "../lib/dom.js";
import { editable, readCells } from "./grid-editing.js";
import { extent, marker, polyline } from "./plane.js";
import { exploration } from "./replay.js";

const SHADES = 5;
const MOST_RULED = 80;
const TALLEST = 520;

export function grid(problem, result, { job, width, edit }) {
  const costs = readCells(problem);
  const [across, down] = [costs[0].length, costs.length];
  const pixel = Math.max(across / width, down / TALLEST); // In cells.
  const centre = ([x, y]) => [x + 0.5, y + 0.5];
  const [cheapest, dearest] = extent(costs.flat().filter(Boolean));
  const shadeOf = (cost) => Math.ceil((SHADES * (cost - cheapest)) / (dearest - cheapest));

  const walls = s("path.walls", { d: cover(costs, (cost) => !cost) });
  const explored = s("path.explored-cells");
  const route = s("path.route", { d: polyline((result.path ?? []).map(centre)) });
  const ends = (of) =>
    [["start", of.start], ...(of.goals ?? [of.goal]).map((goal) => ["goal", goal])].map(([end, cell]) =>
      marker(end, centre(cell), Math.max(0.42, 6 * pixel)),
    );
  const markers = s("g", ends(problem));
  const ruling = [...range(across).map((x) => `M${x} 0v${down}`), ...range(down).map((y) => `M0 ${y}h${across}`)];
  const svg = s(
    "svg.grid",
    {
      viewBox: `0 0 ${across} ${down}`,
      width: across / pixel,
      role: "img",
      "aria-label": `A grid of ${across} by ${down}`,
    },
    s("rect.floor", { width: across, height: down }),
    range(SHADES).map((shade) => s("path.rough", { d: cover(costs, (cost) => cost && shadeOf(cost) > shade) })),
    explored,
    Math.max(across, down) <= MOST_RULED && s("path.cell-lines", { d: ruling.join("") }),
    walls,
    route,
    markers,
  );
  const controls = exploration(result, job, (count, withPath) => {
    explored.setAttribute(
      "d",
      (result.trace ?? [])
        .slice(0, count)
        .map(([x, y]) => `M${x} ${y}h1v1h-1z`)
        .join(""),
    );
    route.classList.toggle("absent", !withPath);
  });
  if (!edit || problem.occupancy || problem.goals || problem.blocked) return [svg, controls];

  const preview = (draft) => {
    walls.setAttribute(
      "d",
      cover(readCells(draft), (cost) => !cost),
    );
    markers.replaceChildren(...ends(draft));
  };
  const help =
    "Click or drag to put and remove walls; drag either end. Keys: arrows, Space for a wall, S and G for the ends.";
  return [editable(svg, problem, { preview, edit }), controls, h("p.muted.small", help)];
}

/** An outline of the cells that pass a test, with one rectangle for each run of them. */
function cover(rows, test) {
  const runs = (row) => [
    ...row
      .map((cell) => (test(cell) ? "x" : " "))
      .join("")
      .matchAll(/x+/g),
  ];
  return rows
    .flatMap((row, y) => runs(row).map(({ index, 0: { length } }) => `M${index} ${y}h${length}v1h${-length}z`))
    .join("");
}

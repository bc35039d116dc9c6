// A fleet's plan: each vehicle's route on a map, its day as a timeline, and what is left unserved.

import { drawing, h, s } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { stressLayout } from "./layout.js";
import { dots, fit, hue, polyline, projected } from "./plane.js";
import { networkOf, roadMap } from "./roads.js";
import { timeline } from "./timeline.js";
import { tsplibPoints } from "./tour.js";

const MOST_LISTED = 20;

export function fleet(sent, { solution }, { width }) {
  const problem = sent.vrplib ? readVrplib(sent.vrplib) : sent;
  const [routes, unserved] = [solution?.routes ?? [], solution?.unserved ?? []];
  const visits = [
    ...(problem.stops ?? []),
    ...(problem.shipments ?? []).flatMap(({ pickup, delivery }) => [pickup, delivery]),
  ];
  const visitOf = new Map(visits.map((visit, index) => [visit.id ?? index, visit]));
  const nameOf = (index) => {
    const alike = routes.filter(({ vehicle }) => vehicle === routes[index].vehicle);
    return routes[index].vehicle + (alike.length > 1 ? ` ${alike.indexOf(routes[index]) + 1}` : "");
  };
  const lane = ({ departure, finish, stops }, colour) => {
    const bar = ({ id, start }) => ({
      from: start,
      to: start + (visitOf.get(id)?.service ?? 0),
      name: String(id),
      colour,
    });
    return { name: nameOf(colour), bars: [{ from: departure, to: finish, isFaint: true }, ...stops.map(bar)] };
  };
  const summary = ({ distance, stops }, index) =>
    h(`li.${hue(index)}`, `${nameOf(index)}: ${counted(stops.length, "stop")}, distance ${number(distance)}`);
  return [
    plan(problem, routes, unserved, visitOf, width),
    h("ul.legend", routes.slice(0, MOST_LISTED).map(summary)),
    routes.length > 0 && timeline(routes.map(lane), width, "When each vehicle serves its stops"),
    unserved.slice(0, MOST_LISTED).map(({ id, reason }) => h("p.warning", `Stop ${id} is not served. ${reason}`)),
    unserved.length > MOST_LISTED && h("p.muted", `${number(unserved.length - MOST_LISTED)} more are not served.`),
  ];
}

function plan(problem, routes, unserved, visitOf, width) {
  const vehicles = problem.vehicles ?? [{}];
  const endsOf = ({ start = 0, end = start }) => (end === "anywhere" ? [start] : [start, end]);
  const placesOf = (stops) => stops.map(({ id }) => visitOf.get(id)?.at).filter((at) => at !== undefined);
  const depots = vehicles.flatMap(endsOf);
  const ground = groundOf(problem, [...depots, ...[...visitOf.values()].map(({ at }) => at)], width);
  if (!ground) return h("p.muted", "The places have no coordinates, so there is no map.");
  const { height, roads, pixelOf, remark } = ground;
  const size = visitOf.size > 200 ? 4 : 9;
  const route = ({ vehicle, stops }, index) => {
    const [start, ...end] = endsOf(vehicles.find(({ id }, kind) => (id ?? kind) === vehicle) ?? vehicles[0]);
    return [
      s(`path.leg.${hue(index)}`, { d: polyline([start, ...placesOf(stops), ...end].map(pixelOf)) }),
      dots(`customer.${hue(index)}`, placesOf(stops).map(pixelOf), size),
    ];
  };
  const depot = ([x, y]) => s("rect.walls", { x: x - 7, y: y - 7, width: 14, height: 14, rx: 2 });
  const content = [
    roads,
    routes.map(route),
    dots("node", placesOf(unserved).map(pixelOf), size),
    depots.map(pixelOf).map(depot),
  ];
  return [
    drawing("svg.map", width, height, `${counted(routes.length, "route")} on a map`, content),
    remark && h("p.muted.small", remark),
  ];
}

function groundOf({ graph, points, metric, matrix }, places, width) {
  if (graph) {
    const remark = "The lines show the order of the stops, not the roads taken.";
    return networkOf(graph).points && { ...roadMap(graph, places, width), remark };
  }
  if (!points && !matrix) return null;
  const given = points && (metric === "haversine" ? projected(points) : points);
  const spots = given ?? stressLayout(matrix.length, (a, b) => matrix[a][b] ?? 0);
  const { height, place } = fit(spots.filter(Boolean), width, 14);
  return {
    height,
    pixelOf: (index) => place(spots[index]),
    remark: !given && "The places are laid out by their distances.",
  };
}

/** Only the coordinates. Solomon's and Li and Lim's files have a row for each place: its number, x, y and more. */
function readVrplib(text) {
  const rows = [...text.matchAll(/^\s*\d+[ \t]+(\S+)[ \t]+(\S+)(?:[ \t]+\S+){4,}/gm)];
  const isTsplib = /_SECTION/i.test(text);
  const points = isTsplib ? tsplibPoints(text) : rows.map(([, x, y]) => [Number(x), Number(y)]);
  return { points, stops: points?.map((_, at) => ({ id: at + Number(isTsplib), at })) };
}

// Reads a graph from any of the shapes that the API takes.

/** An id that is a list becomes text, so that a Map finds it. */
export const keyOf = (name) => (Array.isArray(name) ? JSON.stringify(name) : name);

const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

/** Returns `indexes` by `keyOf` a name, `points` (null unless all nodes have x and y) and `links` as [from, to, weight, id]. */
export function readNetwork(problem, furtherNames) {
  const indexes = new Map();
  const add = (name) => indexes.get(name) ?? indexes.set(name, indexes.size).get(name);
  const nodes = rowsOf(problem.nodes ?? []).map((node) => (isObject(node) ? node : { id: node }));
  for (const { id } of nodes) add(keyOf(id));
  const edges = edgesOf(problem, nodes);
  // An adjacency's keys are always text, even where they stand for integers.
  const named = new Set([...indexes.keys(), ...furtherNames, ...edges.map(([, to]) => to)].filter(Number.isInteger));
  const numbered = (name) => named.has(Number(name)) || (furtherNames.some(Number.isInteger) && /^-?\d+$/.test(name));
  const known = (name) => (problem.adjacency && !indexes.has(name) && numbered(name) ? Number(name) : name);
  const links = edges.map(([from, to, weight, id]) => [add(known(keyOf(from))), add(known(keyOf(to))), weight, id]);
  furtherNames.map(keyOf).forEach(add);
  const points = nodes.map(({ x, y }) => [x, y].map(Number.parseFloat));
  const placed = nodes.length === indexes.size && points.flat().every(Number.isFinite);
  return { indexes, points: placed ? points : null, links };
}

function edgesOf(problem, nodes) {
  if (problem.dimacs) {
    const lines = problem.dimacs.matchAll(/^\s*[ae]\s+(\d+)\s+(\d+)(?:[ \t]+(\S+))?/gim);
    return [...lines].map(([, from, to, weight]) => [Number(from), Number(to), weight && Number(weight)]);
  }
  const attribute = problem.weight === undefined ? "weight" : problem.weight;
  const weightOf = (data) => (isObject(data) ? data[attribute] : data);
  if (problem.adjacency) {
    const entry = (to) => (isObject(to) ? [to.id, to] : [to]);
    const targets = (to) => (Array.isArray(to) ? to.map(entry) : Object.entries(to));
    const owner = (key) => (Array.isArray(problem.adjacency) ? nodes[key].id : key);
    return Object.entries(problem.adjacency).flatMap(([key, to]) =>
      targets(to).map(([head, data]) => [owner(key), head, weightOf(data)]),
    );
  }
  return rowsOf(problem.edges ?? problem.links).map((edge) =>
    Array.isArray(edge)
      ? [edge[0], edge[1], weightOf(edge[3] ?? edge[2]), (edge[3] ?? edge[2])?.id]
      : [edge.source, edge.target, weightOf(edge), edge.id],
  );
}

function rowsOf(table) {
  if (Array.isArray(table)) return table;
  const columns = Object.entries(table);
  return columns[0][1].map((_, row) => Object.fromEntries(columns.map(([name, column]) => [name, column[row]])));
}

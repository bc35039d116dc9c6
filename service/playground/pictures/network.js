// Reads a graph from any of the shapes that the API takes.

/** Returns `indexes` by name, `points` (null unless all nodes have x and y) and `links` as [from, to, weight]. */
export function readNetwork(problem, furtherNames) {
  const indexes = new Map();
  // An adjacency's keys are always text, even where they stand for integers.
  const known = (name) => (problem.adjacency && !indexes.has(name) && indexes.has(Number(name)) ? Number(name) : name);
  const add = (name) => indexes.get(name) ?? indexes.set(name, indexes.size).get(name);
  const nodes = rowsOf(problem.nodes ?? []).map((node) => (typeof node === "object" ? node : { id: node }));
  for (const { id } of nodes) add(id);
  const links = edgesOf(problem).map(([from, to, weight]) => [add(known(from)), add(known(to)), weight]);
  furtherNames.forEach(add);
  const placed = nodes.length === indexes.size && nodes.every(({ x, y }) => Number.isFinite(x) && Number.isFinite(y));
  return { indexes, points: placed ? nodes.map(({ x, y }) => [x, y]) : null, links };
}

function edgesOf(problem) {
  if (problem.dimacs) {
    const lines = problem.dimacs.matchAll(/^\s*[ae]\s+(\d+)\s+(\d+)(?:[ \t]+(\S+))?/gim);
    return [...lines].map(([, from, to, weight]) => [Number(from), Number(to), weight && Number(weight)]);
  }
  if (problem.adjacency) {
    const targets = (to) => (Array.isArray(to) ? to.map((name) => [name]) : Object.entries(to));
    return Object.entries(problem.adjacency).flatMap(([from, to]) => targets(to).map((rest) => [from, ...rest]));
  }
  const weight = problem.weight === undefined ? "weight" : problem.weight;
  return rowsOf(problem.edges ?? problem.links).map((edge) =>
    Array.isArray(edge) ? edge : [edge.source, edge.target, edge[weight]],
  );
}

function rowsOf(table) {
  if (Array.isArray(table)) return table;
  const columns = Object.entries(table);
  return columns[0][1].map((_, row) => Object.fromEntries(columns.map(([name, column]) => [name, column[row]])));
}

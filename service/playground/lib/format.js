// Numbers and names, written for people.

export function number(value) {
  if (value !== 0 && Math.abs(value) < 1e-3) return value.toExponential(2);
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1000 ? 3 : 1 });
}

export function compact(value) {
  if (Math.abs(value) < 1000) return String(Number(value.toPrecision(3)));
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

export function signed(value) {
  const size = Math.abs(value).toFixed(2);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

export function duration(ms) {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 2 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

export function title(name) {
  if (name === "tsp") return "TSP";
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function proof({ result, plies }) {
  return plies === null ? result : `${result} within ${plies} ${plies === 1 ? "ply" : "plies"}`;
}

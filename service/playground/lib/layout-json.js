// Writes JSON as a person would: what fits stays on a line, and long lists of small things wrap like text.

const INDENT = "  ";

export function layOut(value, width = 60, indent = "", lead = 0) {
  const flat = inline(value);
  if (value === null || typeof value !== "object" || indent.length + lead + flat.length <= width) return flat;
  const inner = indent + INDENT;
  const isList = Array.isArray(value);
  const parts = Object.entries(value).map(([name, item]) => {
    const label = isList ? "" : `${JSON.stringify(name)}: `;
    return label + layOut(item, width, inner, label.length);
  });
  // A name is small. A row of a map or a line of rules is not: it keeps a line of its own.
  const small = (item) =>
    typeof item === "number" ||
    (isList && Array.isArray(item) && inline(item).length < width / 2) ||
    (isList && typeof item === "string" && /^[\p{L}\d?][\p{L}\d ]{0,15}$/u.test(item));
  const lines = parts.length > 4 && Object.values(value).every(small) ? wrap(parts, width - inner.length) : parts;
  return `${isList ? "[" : "{"}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${isList ? "]" : "}"}`;
}

function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, item]) => `${JSON.stringify(name)}: ${inline(item)}`)
    .join(", ")}}`;
}

function wrap(parts, width) {
  const lines = [];
  for (const part of parts) {
    if (lines.length && lines.at(-1).length + part.length + 3 <= width) lines.push(`${lines.pop()}, ${part}`);
    else lines.push(part);
  }
  return lines;
}

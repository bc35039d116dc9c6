// Finds places in JSON text, which JSON.parse does not report alike in all browsers, or at all.

const STRING = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?`;
const TOKEN = new RegExp(String.raw`(${STRING})|(${NUMBER}|true|false|null)|\w+|[^ \t\r\n]`, "g");

/** Yields { kind, text, start, end }, where kind is "string", "literal" or "other". */
export function* tokens(text) {
  for (const match of text.matchAll(TOKEN)) {
    const kind = match[1] ? "string" : match[2] ? "literal" : "other";
    yield { kind, text: match[0], start: match.index, end: match.index + match[0].length };
  }
}

/** Returns `spans`, from each JSON pointer to its { start, opened, end }, and the first `mistake` if there is one. */
export function scan(text) {
  const spans = new Map();
  const stream = tokens(text);
  const last = text.trimEnd().length;
  let token;
  let consumed = 0;

  function advance() {
    consumed = token?.end ?? 0;
    token = stream.next().value ?? { start: Math.max(last - 1, 0), end: last };
  }

  function expect(met, wanted) {
    if (!met) throw new SyntaxError(`Expected ${wanted}${token.text ? "" : ", but the text ends"}.`);
    advance();
  }

  function member(pointer) {
    const { text: name, start, kind } = token;
    expect(kind === "string", "a name in double quotes");
    expect(token.text === ":", "a colon");
    value(`${pointer}/${JSON.parse(name).replaceAll("~", "~0").replaceAll("/", "~1")}`, start);
  }

  function value(pointer, start = token.start) {
    const opened = token.end;
    const closer = token.text === "{" ? "}" : token.text === "[" ? "]" : null;
    expect(closer || token.kind === "string" || token.kind === "literal", "a value");
    for (let index = 0; closer && token.text !== closer; index++) {
      if (index) expect(token.text === ",", `a comma or ${closer}`);
      if (closer === "}") member(pointer);
      else value(`${pointer}/${index}`);
    }
    if (closer) advance();
    spans.set(pointer, { start, opened, end: consumed });
  }

  try {
    advance();
    value("");
    expect(token.text === undefined, "nothing after the request");
    return { spans };
  } catch (error) {
    return { spans, mistake: { detail: error.message, start: token.start, end: token.end } };
  }
}

/** The span of a pointer. For a field that is missing, it is the opening of the nearest thing that holds it. */
export function locate(spans, pointer) {
  if (spans.has(pointer)) return spans.get(pointer);
  const { start, opened } = locate(spans, pointer.slice(0, Math.max(pointer.lastIndexOf("/"), 0)));
  return { start, opened, end: opened };
}

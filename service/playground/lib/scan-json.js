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

/** Returns `spans`, from each JSON pointer to its { start, from, opened, end }, and the first `mistake` if there is one. */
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
    const [from, opened] = [token.start, token.end];
    const closer = token.text === "{" ? "}" : token.text === "[" ? "]" : null;
    expect(closer || token.kind === "string" || token.kind === "literal", "a value");
    for (let index = 0; closer && token.text !== closer; index++) {
      if (index) expect(token.text === ",", `a comma or ${closer}`);
      if (closer === "}") member(pointer);
      else value(`${pointer}/${index}`);
    }
    if (closer) advance();
    spans.set(pointer, { start, from, opened, end: consumed });
  }

  try {
    advance();
    value("");
    expect(token.text === undefined, "nothing more");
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

/** For a mistake in rules, whose `detail` begins with a line and a column of the code: the span of the word there. */
export function narrowed(text, spans, { pointer, detail }) {
  const [place, line = 1, column] = /^(?:Line (\d+), column|Column) (\d+): /.exec(detail) ?? [];
  const ofLine = spans.get(`${pointer}/${line - 1}`);
  const span = place && (ofLine ?? spans.get(pointer));
  if (!span || text[span.from] !== '"') return undefined;
  const characters = text.slice(span.from + 1, span.end - 1).match(/\\u....|\\.|./gu) ?? [];
  let index = 0;
  for (let passed = 1; !ofLine && passed < line; passed++) index = characters.indexOf("\\n", index) + 1;
  const start = Math.min(span.from + 1 + characters.slice(0, index + (column - 1)).join("").length, span.end - 1);
  const [word] = /^(?:\w+|.)/.exec(text.slice(start, span.end));
  return { start, end: start + word.length, placeLength: place.length };
}

// Evaluates the arithmetic of the rules language, to plot a fitted formula. Nothing goes to eval.

const TOKEN = /\d+\.?\d*(?:e[-+]?\d+)?|\.\d+|[\p{L}_][\p{L}\d_]*|\*\*|\S/giu;
const FUNCTIONS = new Map(
  "abs sqrt exp log sin cos tan tanh atan min max floor ceil".split(" ").map((name) => [name, Math[name]]),
);
// Each has its precedence, and what it does. A sign binds between the last two.
const OPERATORS = new Map([
  ["+", [1, (a, b) => a + b]],
  ["-", [1, (a, b) => a - b]],
  ["*", [2, (a, b) => a * b]],
  ["/", [2, (a, b) => a / b]],
  ["**", [4, (a, b) => a ** b]],
]);
const SIGN_PRECEDENCE = 3;

/** Returns a function of the variables' values, by name. It parses by precedence climbing. */
export function evaluator(text) {
  const tokens = text.match(TOKEN).reverse();

  function expression(least) {
    let left = operand();
    while (OPERATORS.get(tokens.at(-1))?.[0] >= least) {
      const symbol = tokens.pop();
      const [precedence, apply] = OPERATORS.get(symbol);
      const [a, b] = [left, expression(symbol === "**" ? SIGN_PRECEDENCE : precedence + 1)];
      left = (values) => apply(a(values), b(values));
    }
    return left;
  }

  function operand() {
    const token = tokens.pop();
    if (token === "(") return parenthesised()[0];
    if (token === "-") {
      const inner = expression(SIGN_PRECEDENCE);
      return (values) => -inner(values);
    }
    if (/^[\d.]/.test(token)) return () => Number(token);
    if (tokens.at(-1) !== "(") return (values) => values[token];
    tokens.pop();
    const [apply, parts] = [FUNCTIONS.get(token), parenthesised()];
    return (values) => apply(...parts.map((part) => part(values)));
  }

  function parenthesised() {
    const parts = [expression(0)];
    while (tokens.pop() === ",") parts.push(expression(0));
    return parts;
  }

  const whole = expression(0);
  if (tokens.length) throw new SyntaxError(`Cannot plot ${tokens.at(-1)}.`);
  return whole;
}

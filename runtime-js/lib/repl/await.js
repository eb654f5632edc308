// Turns an input that awaits into an async function, and its declarations into assignments to globals.

const KEYWORD = /^(?:var|let|const)/;

/** It stays a declaration, of a variable that nothing reads, so that it fits wherever the original did. */
const asDeclaration = (assignments) => `var $repl = [${assignments}], $repl`;

const publish = (name) => `this.${name} = ${name};`;

const REWRITES = {
  variables: (text) => asDeclaration(text.replace(KEYWORD, '')),
  loopVariable: (text) => text.replace(KEYWORD, ''),
  class: (text, name) => `${asDeclaration(`${name} = ${text}`)};`,
  function: (text) => text,
  blockFunction: (text, name) => text + publish(name),
  // In an array, a promise that was not awaited stays a promise.
  value: (text) => `return [(${text.replace(/;$/, '')})];`,
};

const declare = (keyword, names) => (names.length > 0 ? `${keyword} ${names.join(', ')};` : '');

/** @returns {[string, string]} What goes in front, and the rest, whose lines are those of `code`. */
export function asAsyncFunction(code, { lexicals, variables, parts }) {
  let head = `${declare('let', lexicals)}${declare('var', variables)}(async () => {`;
  let body = '';
  let copied = 0;
  for (const [kind, start, end, name] of parts) {
    if (kind === 'function') head += publish(name);
    body += code.slice(copied, start) + REWRITES[kind](code.slice(start, end), name);
    copied = end;
  }
  return [head, `${body}${code.slice(copied)}\n})()`];
}

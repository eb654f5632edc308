// Compiles and runs one input.

import { requireBuiltin } from 'native:loader';
import { outline } from 'native:repl';

/** Given to the callback of an `eval` function, it asks for another line. */
export class Recoverable extends SyntaxError {
  constructor(err) {
    super();
    this.err = err;
  }
}

const RAN_OUT = /Unexpected end of input/;
const BAD_TOKEN = /Invalid or unexpected token/;

function compile(code, filename) {
  const { Script, constants } = requireBuiltin('vm');
  return new Script(code, { filename, importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER });
}

function tryCompile(code, filename) {
  try {
    return { script: compile(code, filename) };
  } catch (error) {
    return { error };
  }
}

export const isValidSyntax = (code) => Boolean(tryCompile(code).script ?? outline(code));

/** Makes the last statement, which is an expression, the value of a function's body. */
function returningLast(code, statementCount) {
  const source = code.replace(/[\s;]*$/, '');
  const boundaries = [0, ...Array.from(source.matchAll(/[;}\n]/g), ({ index }) => index + 1)];
  const isBoundary = (at) =>
    outline(source.slice(0, at))?.[1] === statementCount - 1 && outline(`(${source.slice(at)}\n)`);
  const at = boundaries.findLast(isBoundary);
  return at === undefined ? code : `${source.slice(0, at)};return [(${source.slice(at)}\n)];`;
}

/**
 * Puts code that awaits into an async function, whose declarations become accessors of the global
 * object. The value comes in an array, so that a promise which was not awaited stays a promise.
 */
function asAsyncFunction(code, [names, statementCount, endsInExpression]) {
  const publish = (name) =>
    `Object.defineProperty(globalThis, '${name}', { configurable: true, get: () => ${name}, set: (value$) => ${name} = value$ });`;
  const body = endsInExpression ? returningLast(code, statementCount) : code;
  return `(async () => { ${names.map(publish).join('')} ${body}\n})()`;
}

/** Whether more lines could make `code` valid. */
function isUnfinished(code, error) {
  if (RAN_OUT.test(error.message)) return true;
  // It is whole, and is wrong only at the top level, as `return` is.
  if (tryCompile(`async () => {${code}}`).script) return false;
  // The parser of a script stops at an `await`, where that of an open async function goes on.
  const complaint = (ending) => tryCompile(`async () => {${code}${ending}`).error?.message ?? '';
  if (!BAD_TOKEN.test(complaint(''))) return RAN_OUT.test(complaint(''));
  // The token may be a template, a comment or a continued string that is still open.
  return ['`', '*/', '"', "'"].some((ending) => RAN_OUT.test(complaint(ending)));
}

function prepare(input, filename, isStrict) {
  const prologue = isStrict ? "'use strict'; void 0; " : '';
  // At a prompt, braces more likely make an object than a block.
  const readings = /^\s*\{/.test(input) && !/;\s*$/.test(input) ? [`(${input.trim()}\n)`, input] : [input];
  let failure;
  for (const code of readings) {
    const { script, error } = tryCompile(prologue + code, filename);
    const shape = /\bawait\b/.test(code) ? outline(code) : undefined;
    // In a script, `await (x)` is valid too, as a call.
    if (shape && (error || /\bawait\s*[([+`-]/.test(code))) {
      return { script: compile(prologue + asAsyncFunction(code, shape), filename), isAsync: true };
    }
    if (script) return { script, isAsync: false };
    failure = error;
  }
  throw isUnfinished(input, failure) ? new Recoverable(failure) : failure;
}

/** Settles as `promise` does, unless Ctrl-C comes first. */
function unlessInterrupted(promise) {
  const { promise: interruption, reject } = Promise.withResolvers();
  const interrupt = () => {
    const error = new Error('Script execution was interrupted by `SIGINT`');
    reject(Object.assign(error, { code: 'ERR_SCRIPT_EXECUTION_INTERRUPTED' }));
  };
  process.once('SIGINT', interrupt);
  return Promise.race([promise, interruption]).finally(() => process.off('SIGINT', interrupt));
}

/** The default `eval` function. `callback` gets `(error)` or `(null, value)`. */
export function evaluate(input, context, filename, callback, { isStrict, breakOnSigint }) {
  let isAsync;
  let value;
  try {
    const prepared = prepare(input, filename, isStrict);
    const options = { displayErrors: false, breakOnSigint };
    isAsync = prepared.isAsync;
    value =
      context === globalThis
        ? prepared.script.runInThisContext(options)
        : prepared.script.runInContext(context, options);
  } catch (error) {
    return callback(error);
  }
  if (!isAsync) return callback(null, value);
  (breakOnSigint ? unlessInterrupted(value) : value).then((boxed) => callback(null, boxed?.[0]), callback);
}

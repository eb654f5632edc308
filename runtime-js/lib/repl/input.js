// Decides how to read an input, and compiles it.

import { runtimeOptions } from 'native:options';
import { summarize } from 'native:repl';
import { INTERNAL_DEFAULT_LOADER } from '../vm/options.js';
import { Script } from '../vm/script.js';
import { asAsyncFunction } from './await.js';

/** Given to the callback of an `eval` function, it asks for another line. */
export class Recoverable extends SyntaxError {
  constructor(err) {
    super();
    this.err = err;
  }
}

/** The parser says these, and not that the input has ended, when it misses what could yet follow. */
const MISSES_MORE = /^(?:missing \) after|Missing (?:\} in template|catch or finally|initializer))/;

const isValid = (code) => summarize(code).complaint === undefined;

const mayBeObject = (code) => /^\s*\{/.test(code) && !/;\s*$/.test(code);

/** At a prompt, braces more likely make an object than a block. The brackets keep `{}), ({}` from passing. */
export function disambiguate(code) {
  const trimmed = code.trim();
  return mayBeObject(code) && isValid(`[${trimmed}]`) && isValid(`(${trimmed})`) ? `(${trimmed})\n` : code;
}

function runsOut(code) {
  const { complaint, end, isAtEnd } = summarize(code);
  if (complaint === 'Unexpected end of input') return true;
  // Only a comment or a continued string can take in the last line break.
  if (complaint === 'Invalid or unexpected token') return end >= code.length;
  return isAtEnd === true && MISSES_MORE.test(complaint);
}

/** Whether more lines could make `code`, which ends in a line break, valid. */
export const isUnfinished = (code) =>
  !isValid(disambiguate(code)) && (runsOut(code) || (mayBeObject(code) && runsOut(`(${code}`)));

export const isValidSyntax = (code) => isValid(code) || isValid(`_=${code}`);

/** @param {string} head Goes on a line that stack traces do not count. */
const compile = (head, code, filename) =>
  new Script(`${head}\n${code}`, {
    filename,
    lineOffset: -1,
    importModuleDynamically: INTERNAL_DEFAULT_LOADER,
  });

/**
 * @returns {{ script: Script, awaits: boolean }} A script that awaits gives a promise of its value in an array.
 * @throws {Recoverable | SyntaxError}
 */
export function prepare(input, filename, isStrict) {
  const code = disambiguate(input.replace(/^#!/, '//'));
  // Without the second statement, the directive would be the value of a declaration.
  const prologue = isStrict ? "'use strict'; void 0;" : '';
  const summary = runtimeOptions.program.noReplAwait || !code.includes('await') ? {} : summarize(code);
  if (summary.awaits) {
    const [head, body] = asAsyncFunction(code, summary);
    return { script: compile(prologue + head, body, filename), awaits: true };
  }
  try {
    return { script: compile(prologue, code, filename), awaits: false };
  } catch (error) {
    if (isUnfinished(code.endsWith('\n') ? code : `${code}\n`)) throw new Recoverable(error);
    // The parser of a script stops at the first `await`, short of the real mistake.
    if (summary.complaint && summary.complaint !== error.message)
      compile(`${prologue}async () => {`, `${code}\n}`, filename);
    throw error;
  }
}

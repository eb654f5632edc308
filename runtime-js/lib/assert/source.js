// Finds the text of the call that failed, for the message of `assert.ok`.

import { callerLine } from 'native:util';

/** A string literal, which may hold brackets, or a bracket. */
const STRING_OR_BRACKET = /(["'`])(?:\\.|(?!\1).)*\1|[()]/g;
const CALLEE_AT_END = /(?:[\p{ID_Continue}$#]|\??\.|\[[^[\]]*\])+\s*$/u;
/** Keeps the search short in a minified file. */
const LONGEST_CALLEE = 200;

function endOfArguments(line, open) {
  let depth = 0;
  for (const match of line.slice(open).matchAll(STRING_OR_BRACKET)) {
    if (match[0] === '(') depth++;
    else if (match[0] === ')' && --depth === 0) return open + match.index + 1;
  }
  return line.length;
}

const escapeControl = (character) =>
  character === '\b'
    ? '\\b'
    : character === '\f'
      ? '\\f'
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The message for a falsy value, when the source of the call can be had. */
export function falsyMessage() {
  const place = callerLine();
  if (place === undefined) return undefined;
  const [line, column] = place;
  const open = line.indexOf('(', column);
  if (open === -1) return undefined;
  const callee = CALLEE_AT_END.exec(line.slice(Math.max(open - LONGEST_CALLEE, 0), open))?.[0] ?? '';
  const call = callee.replace(/^\??\./, '') + line.slice(open, endOfArguments(line, open));
  return `The expression evaluated to a falsy value:\n\n  ${call.replace(/[\0-\b\v\f\x0e-\x1f]/g, escapeControl)}\n`;
}

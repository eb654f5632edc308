// Splits a pattern that is written as one string into the patterns of its components.

import { COMPONENTS } from './canonical.js';
import { tokenize } from './tokens.js';

const LITERAL = ['char', 'escaped', 'invalid'];
const TAKES_MODIFIER = ['name', 'regexp', 'close', 'asterisk'];

/** The tokens outside braces, each with `mark`: the delimiter that it would be, if any. */
function delimiters(text) {
  const tokens = tokenize(text);
  let depth = 0;
  return tokens.flatMap((token, index) => {
    const isOutside = depth === 0;
    if (token.type === 'open') depth++;
    if (token.type === 'close' && depth > 0) depth--;
    const startsQuery =
      token.value === '?' && token.type === 'modifier' && !TAKES_MODIFIER.includes(tokens[index - 1]?.type);
    return isOutside && (LITERAL.includes(token.type) || startsQuery)
      ? [{ ...token, mark: token.value }]
      : [];
  });
}

/** @param {(protocol: string) => boolean} isSpecial Whether a protocol's pattern matches a scheme that always has a host. */
export function splitPattern(text, isSpecial) {
  const marks = delimiters(text);
  const result = {};
  let start = 0;
  const upTo = (stops, from = start) =>
    marks.find((token) => token.start >= from && stops.includes(token.mark));
  const hasAt = (mark, at) => marks.find((token) => token.start === at && token.mark === mark);
  const cut = (name, stop, resume = stop?.start) => {
    result[name] = text.slice(start, stop?.start);
    start = resume ?? text.length;
  };

  const colon = upTo(':');
  if (colon) {
    cut('protocol', colon, colon.end);
    const slashes = hasAt('/', hasAt('/', start)?.end);
    const special = isSpecial(result.protocol);
    start = slashes?.end ?? start;
    Object.assign(result, { hostname: '', port: '' });
    if (slashes || special) {
      const at = upTo('@/?#');
      if (at?.mark === '@') {
        const separator = upTo(':@');
        cut('username', separator, separator.end);
        if (separator !== at) cut('password', at, at.end);
      }
      const bracket = upTo('[/?#');
      const stop = upTo(':/?#', bracket?.mark === '[' ? upTo(']')?.end : start);
      cut('hostname', stop, stop?.mark === ':' ? stop.end : stop?.start);
      if (stop?.mark === ':') cut('port', upTo('/?#'));
      if (start === text.length) return result;
      if (!hasAt('/', start)) result.pathname = special ? '/' : '';
    }
  }
  const pathEnd = upTo('?#');
  if (result.pathname === undefined && (colon || pathEnd?.start !== 0)) cut('pathname', pathEnd);
  const fragment = upTo('#');
  if (pathEnd?.mark === '?') {
    start = pathEnd.end;
    cut('search', fragment);
  } else if (fragment && COMPONENTS.some((name) => name in result)) {
    result.search = '';
  }
  if (fragment) result.hash = text.slice(fragment.end);
  return result;
}

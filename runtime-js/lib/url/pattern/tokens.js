// The tokens of a URL pattern.

const NAME = /:([\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*)/uy;
const SINGLE = {
  __proto__: null,
  '*': 'asterisk',
  '+': 'modifier',
  '?': 'modifier',
  '{': 'open',
  '}': 'close',
};

/** The index after the group that opens at `start`, which must be ASCII and hold no capturing group; else -1. */
function endOfRegExp(text, start) {
  let depth = 0;
  for (let at = start; at < text.length && text[at] <= '\x7f'; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '(' && (text[at + 1] === '?') !== depth++ > 0) return -1;
    else if (text[at] === ')' && --depth === 0) return at > start + 1 ? at + 1 : -1;
  }
  return -1;
}

function tokenAt(text, start) {
  const character = String.fromCodePoint(text.codePointAt(start));
  const token = (type, value, length) => ({ type, value, start, end: start + length });
  if (character === '\\' && start + 1 < text.length) {
    const escaped = String.fromCodePoint(text.codePointAt(start + 1));
    return token('escaped', escaped, 1 + escaped.length);
  }
  NAME.lastIndex = start;
  const name = character === ':' && NAME.exec(text)?.[1];
  if (name) return token('name', name, 1 + name.length);
  const end = character === '(' ? endOfRegExp(text, start) : -1;
  if (end !== -1) return token('regexp', text.slice(start + 1, end - 1), end - start);
  return token(
    '\\:('.includes(character) ? 'invalid' : (SINGLE[character] ?? 'char'),
    character,
    character.length,
  );
}

/** @returns {{type: string, value: string, start: number, end: number}[]} The last has the type `'end'`. */
export function tokenize(text) {
  const tokens = [];
  for (let at = 0; at < text.length; at = tokens.at(-1).end) tokens.push(tokenAt(text, at));
  return [...tokens, { type: 'end', value: '', start: text.length, end: text.length }];
}

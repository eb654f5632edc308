// Finds what is being typed at the end of a line, which need not be valid code yet.

const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*/u;
const TOKEN = new RegExp(
  [
    /(?<blank>\s+|\/\*.*?\*\/|\/\/[^\n]*\n)/,
    /(?<comment>\/[/*])/,
    `(?<word>${NAME.source})`,
    /(?<literal>\d[\w]*(?:\.\d\w*)?|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`)/,
    /(?<quote>["'`])/,
    /\.\.\.|(?<dot>\??\.)/,
    /(?<open>[([{])|(?<close>[)\]}])|./,
  ]
    .map((part) => part.source ?? part)
    .join('|'),
  'suy',
);
const PATTERN = /\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+\/[a-z]*/y;

export const IDENTIFIER = new RegExp(`^${NAME.source}$`, 'u');

const VALUE_WORDS = ['false', 'null', 'this', 'true'];
const OTHER_WORDS = new Set(
  `async await break case catch class const continue debugger default delete do else export extends finally for
   function if import in instanceof let new return switch throw try typeof var void while with yield`.split(
    /\s+/,
  ),
);
export const KEYWORDS = [...VALUE_WORDS, ...OTHER_WORDS];

/** What follows one of these is a new name. */
const DECLARING = new Set(['class', 'const', 'function', 'let', 'var']);

function matchAt(pattern, text, index) {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/**
 * @typedef {{ kind: 'string', before: string, typed: string }} InString
 * @typedef {{ kind: 'variable', typed: string }} Variable
 * @typedef {{ kind: 'member', typed: string, owner: string, head: string }} Member `head` is all in front of `typed`.
 * @returns {InString | Variable | Member | undefined}
 */
export function findTarget(line) {
  /** Where the chain of members and calls starts, for each open bracket and for the innermost. */
  const outerStarts = [];
  let start;
  /** Where the `new` in front of that chain is. */
  let newAt;
  let last = { role: 'other', text: '' };
  let beforeLast = last;
  let index = 0;
  while (index < line.length) {
    const pattern =
      last.role === 'value' || /[/*]/.test(line[index + 1]) ? null : matchAt(PATTERN, line, index);
    const { 0: text, groups } = pattern
      ? { ...pattern, groups: { literal: true } }
      : matchAt(TOKEN, line, index);
    const token = { role: 'other', text, at: index, isWord: groups.word !== undefined };
    index += text.length;
    if (groups.blank) continue;
    if (groups.comment) return undefined;
    if (groups.quote) return findInOpenString(line, token.at);
    if (groups.word && last.role === 'dot') {
      token.role = 'value';
    } else if (groups.literal || (groups.word && !OTHER_WORDS.has(text))) {
      // A template after a value is a call.
      if (last.role !== 'value' || text[0] !== '`') start = token.at;
      newAt = last.text === 'new' ? last.at : undefined;
      token.role = 'value';
    } else if (groups.dot) {
      if (last.role !== 'value') start = undefined;
      token.role = 'dot';
    } else if (groups.open) {
      const continues = last.role === 'value' || last.role === 'dot';
      outerStarts.push(text === '{' ? undefined : continues ? (newAt ?? start) : token.at);
    } else if (groups.close) {
      [start, newAt] = [outerStarts.pop(), undefined];
      token.role = 'value';
    }
    [beforeLast, last] = [last, token];
  }

  const endsInWord = last.isWord && last.at + last.text.length === line.length;
  const [previous, typed] = endsInWord ? [beforeLast, last.text] : [last, ''];
  if (previous.role === 'dot') {
    if (start === undefined) return undefined;
    return {
      kind: 'member',
      typed,
      owner: line.slice(start, previous.at),
      head: line.slice(start, line.length - typed.length),
    };
  }
  if (DECLARING.has(previous.text) || (previous.role === 'value' && typed === '')) return undefined;
  return { kind: 'variable', typed };
}

function findInOpenString(line, quoteAt) {
  const typed = line.slice(quoteAt + 1);
  const substitution = line[quoteAt] === '`' ? /\$\{[^}`]*$/.exec(typed)?.[0] : undefined;
  if (substitution) return findTarget(substitution.slice(2));
  return { kind: 'string', before: line.slice(0, quoteAt), typed };
}

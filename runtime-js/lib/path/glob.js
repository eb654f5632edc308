// Glob patterns: `*`, `?`, `[a-z]`, `**`, `{a,b}` and the extended forms such as `@(a|b)`.

import { load } from 'native:loader';

/** The segment `**`, which stands for any number of names that do not start with a dot. */
export const GLOBSTAR = Symbol('**');

/** Each `!(…)` doubles the size of the expression for what follows it. */
const MAX_NEGATIONS = 8;

const TOKEN = /[?*+@!]\(|\*+(?!\()|\[[!^]?(?:\[:\w+:\]|.)(?:\[:\w+:\]|[^\]])*\]|./gsu;
const NAMED_CLASSES = {
  __proto__: null,
  alnum: '\\p{L}\\p{Nl}\\p{Nd}',
  alpha: '\\p{L}\\p{Nl}',
  ascii: '\\0-\\x7f',
  blank: '\\p{Zs}\\t',
  cntrl: '\\p{Cc}',
  digit: '\\p{Nd}',
  graph: '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}',
  lower: '\\p{Ll}',
  print: '\\P{C}',
  punct: '\\p{P}',
  space: '\\s',
  upper: '\\p{Lu}',
  word: '\\p{L}\\p{Nl}\\p{Nd}\\p{Pc}',
  xdigit: 'A-Fa-f0-9',
};

const literal = (text) =>
  text.replace(/[^\w]/gu, (character) => `\\u{${character.codePointAt(0).toString(16)}}`);

function classSource(token) {
  const isNegated = token.length > 3 && '!^'.includes(token[1]);
  const members = token
    .slice(isNegated ? 2 : 1, -1)
    .replace(/\[:(\w+):\]|(.)-(.)|./gsu, (member, name, low, high) => {
      if (name !== undefined) return NAMED_CLASSES[name] ?? '';
      if (low === undefined) return literal(member);
      return low.codePointAt(0) <= high.codePointAt(0) ? `${literal(low)}-${literal(high)}` : '';
    });
  return `[${isNegated ? '^' : ''}${members}]`;
}

/** Nests the tokens of a name: a group is `{ kind, branches }`, and one that is never closed is plain text. */
function parseTokens(name) {
  const open = [];
  let sequence = [];
  for (const token of name.match(TOKEN)) {
    if (token.length === 2 && token[1] === '(') {
      open.push({ kind: token[0], outer: sequence, branches: [] });
      sequence = [];
    } else if (open.length > 0 && (token === '|' || token === ')')) {
      const group = open.at(-1);
      group.branches.push(sequence);
      sequence = token === '|' ? [] : [...group.outer, open.pop()];
    } else {
      sequence.push(token);
    }
  }
  for (const { kind, outer, branches } of open.reverse()) {
    sequence = [...outer, kind, '(', ...branches.flatMap((branch) => [...branch, '|']), ...sequence];
  }
  return sequence;
}

/** @param {boolean} atStart A wildcard does not match a dot that starts a name. */
function sequenceSource(sequence, atStart) {
  let source = '';
  for (let i = sequence.length - 1; i >= 0; i--) {
    const node = sequence[i];
    const isFirst = atStart && i === 0;
    const noDot = isFirst ? '(?!\\.)' : '';
    if (typeof node !== 'string') {
      const choice = `(?:${node.branches.map((branch) => sequenceSource(branch, isFirst)).join('|')})`;
      if (node.kind === '!') source = `(?!${choice}${source}$)${noDot}.*${source}`;
      else source = `${choice}${node.kind === '@' ? '' : node.kind}${source}`;
    } else if (node[0] === '*') source = `${noDot}.*${source}`;
    else if (node === '?') source = `${noDot}.${source}`;
    else if (node[0] === '[' && node.length > 2)
      source = `${node === '[.]' ? '' : noDot}${classSource(node)}${source}`;
    else source = literal(node) + source;
  }
  return source;
}

function compileSegment(name) {
  if (name === '**') return GLOBSTAR;
  if (!/[*?[(]/.test(name)) return name;
  if (name.split('!(').length - 1 > MAX_NEGATIONS) {
    throw load('internal/errors.js').invalidArgValue(
      'pattern',
      name,
      `has more than ${MAX_NEGATIONS} negations in one name`,
    );
  }
  return new RegExp(`^(?!\\.{0,2}$)${sequenceSource(parseTokens(name), true)}$`, 'su');
}

/** Drops the empty names and `.` inside a path, and a name that `..` follows. */
function splitNames(path) {
  const names = [];
  const all = path.split('/');
  for (const [index, name] of all.entries()) {
    if ((name === '' || name === '.') && index > 0 && index < all.length - 1) continue;
    if (name === '..' && names.length > 0 && !['', '.', '..', '**'].includes(names.at(-1))) names.pop();
    else if (name !== '**' || names.at(-1) !== '**') names.push(name);
  }
  // What is left of `a/../` must not pass for the root.
  if (all.length > 1 && all[0] !== '' && names[0] === '') names.unshift('.');
  return names.length > 0 ? names : ['.'];
}

/**
 * A list of segments for each expansion of the pattern's braces. A segment is a literal name, a `RegExp` for one name, or
 * `GLOBSTAR`. An absolute pattern starts with `''`, and one that ends in a slash ends with `''`. A backslash is a separator.
 * @returns {(string | RegExp | symbol)[][]}
 */
export function compileGlob(pattern) {
  const uniform = pattern.replaceAll('\\', '/');
  const expansions = uniform.includes('{')
    ? new Set(load('path/braces.js').expandBraces(uniform))
    : [uniform];
  return Array.from(expansions, (expansion) => splitNames(expansion).map(compileSegment));
}

/** Whether a segment other than `GLOBSTAR` matches one name. */
export const matchesName = (segment, name) =>
  typeof segment === 'string' ? segment === name : segment.test(name);

/** Tracks every segment that the names so far could have led to, so that `**` costs no backtracking. */
function matchesNames(segments, names) {
  let reached = new Set([0]);
  for (const [position, name] of names.entries()) {
    if (name === '' && position > 0 && reached.has(segments.length)) return true;
    const next = new Set();
    for (const index of reached) {
      const segment = segments[index];
      if (segment === GLOBSTAR) {
        if (index + 1 < segments.length) reached.add(index + 1);
        if (name[0] !== '.') next.add(index).add(index + 1);
      } else if (segment !== undefined && matchesName(segment, name)) {
        next.add(index + 1);
      }
    }
    reached = next;
  }
  return reached.has(segments.length);
}

/** Whether `path` matches a result of `compileGlob`. */
export function matchesCompiled(path, alternatives) {
  const names = splitNames(path);
  return alternatives.some((segments) => matchesNames(segments, names));
}

let recent = { pattern: undefined };

export function matchesGlob(path, pattern) {
  if (recent.pattern !== pattern) recent = { pattern, alternatives: compileGlob(pattern) };
  return matchesCompiled(path, recent.alternatives);
}

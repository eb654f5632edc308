// Finds the builtin files and exports that the files of `runtime-js/lib` name outside their static imports.
import { FILE, lastBefore, pattern, wordsIn } from './text.mjs';

const literally = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** The literals that a parameter or a loop variable takes, by the code around `offset`. */
function valuesOf(variable, offset, code) {
  const binders = [
    String.raw`for \(const ${variable} of ([^\n]*|\[[^\]]*\])\) \{`,
    String.raw`function (\w+)\(${variable}\b`,
    String.raw`const (\w+) = \(${variable}\b`,
  ];
  const [, list, ...functionNames] = lastBefore(code, offset, pattern`${binders.join('|')}`) ?? [];
  if (list) return wordsIn(list);
  const name = functionNames.find(Boolean);
  const calls = pattern`\b${name}\(('\w+')|(\[[^\]]*\])\.forEach\(${name}\)`;
  return name ? [...code.matchAll(calls)].flatMap(([, argument, array]) => wordsIn(argument ?? array)) : [];
}

/** The names that are read from the expression between `start` and `end`, and from whatever it is stored in. */
function namesReadAt(start, end, code, aliases = []) {
  const [before, after] = [code.slice(Math.max(0, start - 300), start), code.slice(end, end + 100)];
  const [, member, key] = after.match(/^\s*\??\.(\w+)|^\[(\w+)\]/) ?? [];
  if (member) return [member];
  if (key) return valuesOf(key, start, code);
  const [, destructured] = before.match(/\{([^{}]*)\} =\s*(?:[^;{}]*\? )?$/) ?? [];
  if (destructured) return destructured.match(/(?<=^\s*|,\s*)\w+/g);

  const [, thunk, variable] = before.match(/const (\w+) = \(\) =>\s*$|(#?\w+) (?:\?\?|\|\|)?= $/) ?? [];
  const getter = /\breturn $/.test(before) ? lastBefore(code, start, /function (\w+)\(\)/g)?.[1] : undefined;
  const alias = thunk || getter ? `${thunk ?? getter}()` : variable;
  if (!alias || aliases.includes(alias)) return [];
  const uses = code.matchAll(pattern`(?<![\w#/']|[^s]\.|function )${literally(alias)}(?![\w/'])`);
  return [...uses].flatMap(({ index }) => namesReadAt(index, index + alias.length, code, [...aliases, alias]));
}

/**
 * Yields `{ offset, file or module, names }`. `names` is missing where a whole file is meant. `accessorsOf` is yielded for
 * a file that computes its lazy exports, which are then found by reading them. `option` is the path to one of the
 * runtime's options.
 */
export function* scanJs({ code, file: ownFile }) {
  const all = (expression) => code.matchAll(expression);
  const seen = new Set();

  for (const match of all(pattern`\b(?:load\('(${FILE})'|requireBuiltin\('([\w/]+)')\)`)) {
    const [text, file, module] = match;
    const [offset, end] = [match.index, match.index + text.length];
    const names = namesReadAt(offset, end, code);
    seen.add(file);
    // The names of a public module are Node's, and are never changed, so a computed one is let through.
    const isWhole = names.length === 0 && (module || code[end] !== '[');
    yield { offset, file, module, names: isWhole ? undefined : names };
  }
  for (const match of all(/\bimport \* as (\w+) from '(native:\w+)'/g)) {
    const uses = all(pattern`(?<![\w.'/])${match[1]}\.(\w+)`);
    const names = [...uses].map((use) => use[1]);
    if (names.length > 0) yield { offset: match.index, file: match[2], names };
  }
  for (const match of all(/\bruntimeOptions\b(?! \} from)((?:\s*\.\w+)*)/g)) {
    yield { offset: match.index, option: match[1].match(/\w+/g) ?? [] };
  }

  // A path and then its exports: in a call, in a table, or as `file:export` for the clone algorithm.
  const listed = pattern`'(${FILE})(?::(\w+)'|'[,:]\s*(\[[^\]]*\]|'[\w ]+'))`;
  for (const match of all(listed)) {
    const [, file, name, list] = match;
    seen.add(file);
    yield { offset: match.index, file, names: name ? [name] : wordsIn(list) };
  }
  for (const match of all(pattern`'(${FILE})'`)) {
    if (!seen.has(match[1])) yield { offset: match.index, file: match[1], names: [] };
  }

  // A path with a hole in it.
  for (const match of all(/(?:\bload\(|(defineLazyExports)\(\w+, )`/g)) {
    yield match[1] ? { offset: match.index, accessorsOf: ownFile } : { offset: match.index, names: [] };
  }
}

// Tab completion. It has no effect on the program: see `quiet/evaluate.js`.

import { load } from 'native:loader';
import { namedKeys } from 'native:util';
import { evaluateQuietly } from '../quiet/evaluate.js';
import { chainOf, globalObjectOf, isOpaque, isPrimitive, lexicalsOf } from '../quiet/reflect.js';
import { findTarget, IDENTIFIER, KEYWORDS } from './target.js';

const LOADER_CALL = /(?<![\w$.])(?:(require)(?:\.resolve)?|import)\s*\(\s*$/;
const FILE_CALL = /\bfs(?:\.promises)?\.\w+\(\s*$/;
const LEGACY_METHOD = /^__(?:define|lookup)[GS]etter__$/;

const namesOf = (object) =>
  namedKeys(object, true).filter(
    (key) => typeof key === 'string' && IDENTIFIER.test(key) && !LEGACY_METHOD.test(key),
  );

/** The members of each group that are wanted, in order, and each only in the first group that has it. */
function sift(groups, isWanted) {
  const seen = new Set();
  const isNew = (name) => !seen.has(name) && seen.add(name);
  return groups.map((group) => group.filter((name) => isWanted(name) && isNew(name)).sort());
}

/** An empty text stands between two groups. */
const joinGroups = (groups) =>
  groups
    .filter((group) => group.length > 0)
    .flatMap((group) => ['', ...group])
    .slice(1);

function startingLike(typed) {
  const start = typed.toLowerCase();
  return (name) => name.toLowerCase().startsWith(start);
}

function completeVariable({ typed }, { context }) {
  const lexicals = lexicalsOf(context).map(([name]) => name);
  const groups = [typed === '' ? [] : KEYWORDS, ...chainOf(globalObjectOf(context)).map(namesOf), lexicals];
  return [joinGroups(sift(groups, startingLike(typed))), typed];
}

/** The value of `code`, and its prototypes. */
function chainOfValue(code, context) {
  const outcome = evaluateQuietly(code, context);
  if (outcome === undefined || outcome.hasThrown) return [];
  const { value, originalOf } = outcome;
  if (isPrimitive(value)) return chainOf(value);
  const chain = [];
  for (
    let link = originalOf(value);
    link !== null && !isOpaque(link);
    link = originalOf(Object.getPrototypeOf(link))
  )
    chain.push(link);
  return chain;
}

/** An object's own names come last, nearest to the prompt. */
function completeMember({ typed, owner, head }, { context }) {
  const groups = sift(chainOfValue(owner, context).map(namesOf), startingLike(typed)).reverse();
  return [joinGroups(groups.map((names) => names.map((name) => head + name))), head + typed];
}

function completeString({ typed, before }, { allowBlockingCompletions }) {
  const call = LOADER_CALL.exec(before);
  if (call) {
    const groups = load('repl/complete/paths.js').findSpecifiers(
      typed,
      Boolean(call[1]),
      allowBlockingCompletions,
    );
    return [joinGroups(sift(groups, (name) => name.startsWith(typed))), typed];
  }
  if (allowBlockingCompletions && FILE_CALL.test(before))
    return load('repl/complete/paths.js').findFiles(typed);
  return [[], undefined];
}

const COMPLETERS = { variable: completeVariable, member: completeMember, string: completeString };

/** @returns {[string[], string | undefined]} The candidates, and the end of `line` that one of them would replace. */
export function complete(repl, line) {
  const keyword = /^\s*\.([a-z]\w*|)$/i.exec(line)?.[1];
  if (keyword !== undefined)
    return [joinGroups(sift([Object.keys(repl.commands)], startingLike(keyword))), keyword];
  const path = /^\s*\.(?:load|save)\s+(.*)$/.exec(line)?.[1];
  if (path !== undefined && repl.allowBlockingCompletions)
    return load('repl/complete/paths.js').findFiles(path);
  const target = findTarget(line);
  return target ? COMPLETERS[target.kind](target, repl) : [[], undefined];
}

// `glob`: finding the files that match patterns.

import { invalidArgType } from '../internal/errors.js';
import { validateFunction, validateObject, validateString } from '../internal/validators.js';
import { compileGlob, GLOBSTAR, matchesCompiled } from '../path/glob.js';
import path from '../path/index.js';
import { pathText } from './arguments.js';
import { direntOfStats } from './dirent.js';
import { runAsync, runSync, settle } from './steps.js';

function patternList(value, name) {
  if (!Array.isArray(value)) validateString(value, name);
  const patterns = [value].flat();
  for (const [index, pattern] of patterns.entries()) validateString(pattern, `${name}[${index}]`);
  return patterns;
}

/** What cannot be read holds no matches. */
function* attempt(...call) {
  try {
    return yield call;
  } catch {
    return undefined;
  }
}

class Search {
  #root;
  #withFileTypes;
  #exclude;
  #listings = new Map();
  #found = new Map();

  constructor(options = {}) {
    validateObject(options, 'options');
    const { cwd, exclude, withFileTypes } = options;
    this.#root = cwd === undefined || cwd === null ? '.' : pathText(cwd, 'options.cwd');
    this.#withFileTypes = Boolean(withFileTypes);
    if (Array.isArray(exclude)) {
      this.#exclude = this.#excluder(patternList(exclude, 'options.exclude'));
    } else if (typeof exclude === 'function') {
      // Node asks about both the path and the last name, and programs test for either.
      this.#exclude = (place, entry) =>
        withFileTypes ? exclude(entry) : exclude(place) || (place !== entry.name && exclude(entry.name));
    } else if (exclude !== undefined && exclude !== null) {
      throw invalidArgType('options.exclude', ['string[]', 'function'], exclude);
    }
  }

  /** A relative pattern counts from the root, whose own name is not a pattern. */
  #excluder(patterns) {
    const root = path
      .resolve(this.#root)
      .split('/')
      .filter((name, index) => name !== '' || index === 0);
    const anchor = (segments) =>
      segments[0] === '' ? segments : [...root, ...segments.filter((it) => it !== '.')];
    const excluded = patterns.flatMap(compileGlob).map(anchor);
    return (place) => matchesCompiled(`${path.resolve(this.#root, place)}/`, excluded);
  }

  #locate(place) {
    return path.isAbsolute(place) ? place : path.join(this.#root, place);
  }

  *#list(place) {
    if (!this.#listings.has(place)) {
      this.#listings.set(
        place,
        (yield* attempt('readdir', this.#locate(place), { withFileTypes: true })) ?? [],
      );
    }
    return this.#listings.get(place);
  }

  *#entryAt(place) {
    const full = this.#locate(place);
    const stats = yield* attempt('lstat', full);
    return stats && direntOfStats(path.basename(full), stats, path.dirname(full));
  }

  *#isFolder(place, entry) {
    return entry.isSymbolicLink()
      ? (yield* attempt('stat', this.#locate(place)))?.isDirectory()
      : entry.isDirectory();
  }

  /** The `[place, entry, index]` that `segments[index]` leads to from `place`. */
  *#advance(place, entry, segments, index) {
    const segment = segments[index];
    if (segment === '' && index > 0) return [[place, entry, index + 1]];
    if (typeof segment === 'string') {
      const next = segment === '' ? '/' : path.join(place, segment);
      return [[next, yield* this.#entryAt(next), index + 1]];
    }
    const reached = segment === GLOBSTAR ? [[place, entry, index + 1]] : [];
    const isLast = index === segments.length - 1;
    for (const child of yield* this.#list(place)) {
      if (segment === GLOBSTAR ? child.name[0] === '.' : !segment.test(child.name)) continue;
      const next = path.join(place, child.name);
      // As in a shell, `**` goes only one step through a link, and none at the start of a pattern.
      if (segment === GLOBSTAR && child.isDirectory()) reached.push([next, child, index]);
      else if (segment !== GLOBSTAR || isLast || (index > 0 && child.isSymbolicLink()))
        reached.push([next, child, index + 1]);
    }
    return reached;
  }

  *#follow(segments) {
    const waiting = [['.', yield* this.#entryAt('.'), 0]];
    const seen = new Set();
    for (const [place, entry, index] of waiting) {
      const key = `${index}/${place}`;
      if (!entry || seen.has(key) || (place !== '.' && this.#exclude?.(place, entry))) continue;
      seen.add(key);
      if (
        index === segments.length ||
        (segments[index] === GLOBSTAR && index === segments.length - 1 && entry.isFile())
      ) {
        this.#found.set(place, this.#withFileTypes ? entry : place);
      } else if (yield* this.#isFolder(place, entry)) {
        for (const next of yield* this.#advance(place, entry, segments, index)) waiting.push(next);
      }
    }
  }

  *run(patterns) {
    for (const segments of patterns.filter(Boolean).flatMap(compileGlob)) yield* this.#follow(segments);
    return [...this.#found.values()];
  }
}

const search = (pattern, options) => new Search(options).run(patternList(pattern, 'patterns'));

export const globSync = (pattern, options) => runSync(search(pattern, options));

export function glob(pattern, options, callback = options) {
  validateFunction(callback, 'cb');
  settle(runAsync(search(pattern, options === callback ? undefined : options)), callback);
}

export async function* globIterator(pattern, options) {
  yield* await runAsync(search(pattern, options));
}

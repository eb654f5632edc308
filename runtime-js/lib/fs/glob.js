// `glob`: finding the files that match patterns.

import { invalidArgType } from '../internal/errors.js';
import { validateBoolean, validateFunction, validateObject, validateString } from '../internal/validators.js';
import { compileGlob, GLOBSTAR, matchesCompiled, matchesName } from '../path/glob.js';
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
  #followsLinks;
  #exclude;
  #listings = new Map();
  #found = new Map();
  /** The visits that the current one has led to, by place. */
  #onward = new Map();

  constructor(options = {}) {
    validateObject(options, 'options');
    const { cwd, exclude, followSymlinks, withFileTypes } = options;
    validateBoolean(followSymlinks ?? false, 'options.followSymlinks');
    this.#followsLinks = followSymlinks === true;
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

  *#list(place, entry) {
    if (this.#followsLinks && (yield* this.#closesCycle(place, entry))) return [];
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

  #isExcluded(place, entry) {
    return entry && place !== '.' && this.#exclude?.(place, entry);
  }

  #accept(place, entry) {
    if (entry && !this.#isExcluded(place, entry)) this.#found.set(place, this.#withFileTypes ? entry : place);
  }

  /** `segments[index]` is what has to match next inside `place`. */
  #queue(place, entry, segments, index) {
    if (!this.#onward.has(place)) this.#onward.set(place, { place, entry, tasks: [] });
    this.#onward.get(place).tasks.push([segments, index]);
  }

  *#identity(place) {
    const stats = yield* attempt('stat', this.#locate(place), { bigint: true });
    return stats?.isDirectory() ? `${stats.dev}:${stats.ino}` : undefined;
  }

  *#isFolder(place, entry) {
    if (!this.#followsLinks || !entry.isSymbolicLink()) return entry.isDirectory();
    return (yield* this.#identity(place)) !== undefined;
  }

  /** Whether `place` is a link to one of the folders on the way to it. */
  *#closesCycle(place, entry) {
    if (!entry?.isSymbolicLink()) return false;
    const target = yield* this.#identity(place);
    for (let folder = place; folder !== path.dirname(folder); ) {
      folder = path.dirname(folder);
      if ((yield* this.#identity(folder)) === target) return true;
    }
    return false;
  }

  /**
   * A name that the pattern spells out is followed even if it is a link, or has no entry:
   * `--permission` may hide the folders above one that it grants.
   */
  *#stepToName(place, segments, index) {
    const next = segments[index] === '' ? '/' : path.join(place, segments[index]);
    const entry = yield* this.#entryAt(next);
    if (index === segments.length - 1) this.#accept(next, entry);
    else this.#queue(next, entry, segments, index + 1);
  }

  /** A name that was picked from a listing is entered only if it counts as a folder. */
  *#stepToChild(place, child, segments, index) {
    if (index === segments.length - 1) this.#accept(place, child);
    else if (yield* this.#isFolder(place, child)) this.#queue(place, child, segments, index + 1);
  }

  /**
   * By default `**` does not go on through a link. As on Node, the segment after it is still tried inside
   * a link whose own name matches that segment, and inside any link if the pattern starts with `./`.
   */
  *#stepGlobstar(place, entry, segments, index) {
    const after = segments[index + 1];
    if (after === undefined) this.#accept(place, entry);
    else if (['', '.', '..'].includes(after)) yield* this.#step(place, entry, segments, index + 1);
    for (const child of yield* this.#list(place, entry)) {
      const next = path.join(place, child.name);
      const isMatch = after !== undefined && matchesName(after, child.name);
      if (child.name[0] !== '.') {
        if (yield* this.#isFolder(next, child)) this.#queue(next, child, segments, index);
        else if (after === undefined) this.#accept(next, child);
        const triesInside = segments[0] === '.' ? !child.isFile() : isMatch && child.isSymbolicLink();
        if (after !== undefined && triesInside) this.#queue(next, child, segments, index + 1);
      }
      if (isMatch) yield* this.#stepToChild(next, child, segments, index + 1);
    }
  }

  *#step(place, entry, segments, index) {
    const segment = segments[index];
    if (segment === GLOBSTAR) {
      yield* this.#stepGlobstar(place, entry, segments, index);
    } else if (segment === '' && index > 0) {
      if (!entry) return;
      const isUncheckedLink = entry.isSymbolicLink() && !this.#followsLinks;
      if (isUncheckedLink || (yield* this.#isFolder(place, entry))) this.#accept(place, entry);
    } else if (typeof segment === 'string') {
      yield* this.#stepToName(place, segments, index);
    } else {
      for (const child of yield* this.#list(place, entry)) {
        if (segment.test(child.name))
          yield* this.#stepToChild(path.join(place, child.name), child, segments, index);
      }
    }
  }

  /** The place that was reached last is visited first, which gives Node's order. */
  *run(patterns) {
    const alternatives = patterns.filter(Boolean).flatMap(compileGlob);
    const seen = new Map(alternatives.map((segments) => [segments, new Set()]));
    const tasks = alternatives.map((segments) => [segments, 0]);
    const waiting = [{ place: '.', entry: yield* this.#entryAt('.'), tasks }];
    while (waiting.length > 0) {
      const { place, entry, tasks } = waiting.pop();
      if (this.#isExcluded(place, entry)) continue;
      for (const [segments, index] of tasks) {
        const key = `${index}/${place}`;
        if (seen.get(segments).has(key)) continue;
        seen.get(segments).add(key);
        yield* this.#step(place, entry, segments, index);
      }
      for (const visit of this.#onward.values()) waiting.push(visit);
      this.#onward.clear();
    }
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

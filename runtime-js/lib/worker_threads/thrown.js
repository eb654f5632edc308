// Carries a worker's uncaught exception to its parent. A clone alone would lose an error's own properties.

import { cloneValue } from 'native:worker_threads';
import { load } from 'native:loader';

const CLASSES = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, Error };

/** Errors nested deeper than this, as causes, are carried as text. */
const MOST_NESTING = 16;

const NOTHING = Symbol('nothing');

/** The result of `read`, which runs the script's getters, or `NOTHING` if it throws. */
function attempt(read) {
  try {
    return read();
  } catch {
    return NOTHING;
  }
}

function propertyNamesOf(error) {
  const names = new Set(['name', 'message', 'stack']);
  for (
    let owner = error;
    owner !== null && owner !== Object.prototype;
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const name of Object.getOwnPropertyNames(owner)) names.add(name);
  }
  return [...names].filter((name) => name !== 'constructor');
}

function describeError(error, depth) {
  const properties = propertyNamesOf(error).flatMap((name) => {
    const value = attempt(() => error[name]);
    if (value === NOTHING || typeof value === 'function') return [];
    const enumerable = Object.prototype.propertyIsEnumerable.call(error, name);
    return [{ name, enumerable, described: describeThrown(value, depth + 1) }];
  });
  return { className: Object.keys(CLASSES).find((name) => error instanceof CLASSES[name]), properties };
}

/** A cloneable description of anything that can be thrown. */
export function describeThrown(thrown, depth = 0) {
  if (thrown instanceof Error && depth < MOST_NESTING) return describeError(thrown, depth);
  if (typeof thrown === 'symbol') return { symbol: thrown.description };
  const value = attempt(() => cloneValue(thrown));
  return { value: value === NOTHING ? load('util/inspect/index.js').inspect(thrown) : value };
}

export function reviveThrown(description) {
  if ('symbol' in description) return Symbol.for(description.symbol);
  if ('value' in description) return description.value;
  const error = new CLASSES[description.className]();
  delete error.stack;
  for (const { name, enumerable, described } of description.properties) {
    const value = reviveThrown(described);
    if (name === 'name' && !enumerable && value === error.name) continue;
    Object.defineProperty(error, name, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

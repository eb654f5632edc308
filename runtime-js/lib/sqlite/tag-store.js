// Tagged templates over a cache of prepared statements.

import { failure, requireInternal } from './arguments.js';
import { isFinalized } from './statement.js';

const wrongTemplate = (message) => failure(TypeError, 'ERR_INVALID_ARG_TYPE', message);

/** An empty record goes first, so that an object among the values is not taken for named parameters. */
const NO_NAMES = Object.freeze({ __proto__: null });

export class SQLTagStore {
  /** From the least recently used to the most. */
  #statements = new Map();

  constructor(key, database, capacity) {
    requireInternal(key);
    Object.defineProperties(this, {
      capacity: { enumerable: true, get: () => capacity },
      db: { enumerable: true, get: () => database },
      size: { enumerable: true, get: () => this.#statements.size },
    });
  }

  get(parts, ...values) {
    return this.#statement(parts).get(NO_NAMES, ...values);
  }

  all(parts, ...values) {
    return this.#statement(parts).all(NO_NAMES, ...values);
  }

  iterate(parts, ...values) {
    return this.#statement(parts).iterate(NO_NAMES, ...values);
  }

  run(parts, ...values) {
    return this.#statement(parts).run(NO_NAMES, ...values);
  }

  clear() {
    this.#statements.clear();
  }

  #statement(parts) {
    if (!Array.isArray(parts))
      throw wrongTemplate('First argument must be an array of strings (template literal).');
    if (!parts.every((part) => typeof part === 'string'))
      throw wrongTemplate('Template literal parts must be strings.');
    const sql = parts.join('?');
    const cached = this.#statements.get(sql);
    this.#statements.delete(sql);
    const statement = cached && !isFinalized(cached) ? cached : this.db.prepare(sql);
    this.#statements.set(sql, statement);
    if (this.#statements.size > this.capacity) this.#statements.delete(this.#statements.keys().next().value);
    return statement;
  }
}

// StatementSync and its iterator.

import { checked, failure, INTERNAL, invalidState, requireInternal } from './arguments.js';

/** The settings that a database passes on to its statements, and that each may override. */
export const STATEMENT_OPTIONS = {
  readBigInts: 'a boolean',
  returnArrays: 'a boolean',
  allowBareNamedParameters: 'a boolean',
  allowUnknownNamedParameters: 'a boolean',
};

class StatementSyncIterator extends Iterator {
  #handle;
  /** Undefined once it has ended. */
  #run;

  constructor(key, handle, run) {
    super();
    requireInternal(key);
    this.#handle = handle;
    this.#run = run;
  }

  next() {
    const run = this.#take();
    const row = run === undefined ? undefined : this.#handle.next(run);
    if (row !== undefined) this.#run = run;
    return { __proto__: null, done: row === undefined, value: row ?? null };
  }

  return() {
    const run = this.#take();
    if (run !== undefined) this.#handle.stop(run);
    return { __proto__: null, done: true, value: null };
  }

  #take() {
    const run = this.#run;
    if (run === undefined) requireUsable(this.#handle);
    this.#run = undefined;
    return run;
  }
}

function requireUsable(handle) {
  if (handle.isFinalized) throw invalidState('statement has been finalized');
}

/** @type {(statement: StatementSync) => boolean} */
export let isFinalized;

export class StatementSync {
  #handle;

  static #accessors = {
    sourceSQL: {
      enumerable: true,
      get() {
        return this.#handle.sourceSQL;
      },
    },
    expandedSQL: {
      enumerable: true,
      get() {
        const sql = this.#handle.expandedSQL;
        if (sql !== null) return sql;
        throw failure(Error, 'ERR_SQLITE_ERROR', 'Expanded SQL text would exceed configured limits');
      },
    },
  };

  static {
    isFinalized = (statement) => statement.#handle.isFinalized;
  }

  constructor(key = undefined, handle = undefined) {
    requireInternal(key);
    this.#handle = handle;
    Object.defineProperties(this, StatementSync.#accessors);
  }

  iterate(...parameters) {
    return new StatementSyncIterator(INTERNAL, this.#handle, this.#handle.start(...parameters));
  }

  all(...parameters) {
    return this.#handle.all(...parameters);
  }

  get(...parameters) {
    return this.#handle.get(...parameters);
  }

  run(...parameters) {
    return this.#handle.run(...parameters);
  }

  columns() {
    return this.#handle.columns().map(([column, database, name, table, type]) => ({
      __proto__: null,
      column,
      database,
      name,
      table,
      type,
    }));
  }

  setAllowBareNamedParameters(enabled) {
    this.#configure('allowBareNamedParameters', enabled);
  }

  setAllowUnknownNamedParameters(enabled) {
    this.#configure('allowUnknownNamedParameters', enabled, 'enabled');
  }

  setReadBigInts(enabled) {
    this.#configure('readBigInts', enabled);
  }

  setReturnArrays(enabled) {
    this.#configure('returnArrays', enabled);
  }

  #configure(setting, enabled, name = setting) {
    requireUsable(this.#handle);
    this.#handle.configure(setting, checked(enabled, name, 'a boolean'));
  }
}

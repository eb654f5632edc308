// DatabaseSync.

import * as binding from 'native:sqlite';
import { notImplemented } from '../internal/errors.js';
import {
  checked,
  failure,
  INTERNAL,
  invalidState,
  readLocation,
  readOptions,
  wrongType,
} from './arguments.js';
import { limitsOf, readLimits } from './limits.js';
import { requireSessions, Session } from './session.js';
import { STATEMENT_OPTIONS, StatementSync } from './statement.js';
import { SQLTagStore } from './tag-store.js';

const OPTIONS = {
  open: 'a boolean',
  readOnly: 'a boolean',
  enableForeignKeyConstraints: 'a boolean',
  enableDoubleQuotedStringLiterals: 'a boolean',
  allowExtension: 'a boolean',
  timeout: 'an integer',
  ...STATEMENT_OPTIONS,
  defensive: 'a boolean',
  limits: 'an object',
};
const FUNCTION_OPTIONS = {
  useBigIntArguments: 'a boolean',
  varargs: 'a boolean',
  deterministic: 'a boolean',
  directOnly: 'a boolean',
};
const ANY_ARITY = -1;
const TAG_STORE_CAPACITY = 1000;

/** @type {(database: DatabaseSync) => object} The native half of an open database. */
export let handleOf;

class Database {
  #handle = new binding.Database();
  #location;
  #options;
  #limits;
  #loadsExtensions;

  static {
    handleOf = (database) => {
      if (Object(database) !== database || !(#handle in database)) throw wrongType('sourceDb', 'an object');
      return database.#open();
    };
  }

  constructor(path, ...rest) {
    this.#location = readLocation(path);
    this.#options = readOptions(rest.length > 0 ? rest[0] : {}, OPTIONS);
    this.#options.limits &&= readLimits(this.#options.limits);
    Object.defineProperties(this, {
      isOpen: { enumerable: true, get: () => this.#handle.isOpen },
      isTransaction: { enumerable: true, get: () => this.#handle.isTransaction },
      limits: { enumerable: true, get: () => (this.#limits ??= limitsOf(this.#handle)) },
    });
    this[Symbol.for('sqlite-type')] = 'node:sqlite';
    if (this.#options.open !== false) this.#connect();
  }

  #open() {
    if (!this.#handle.isOpen) throw invalidState('database is not open');
    return this.#handle;
  }

  #connect() {
    const handle = this.#handle;
    const options = this.#options;
    if (options.allowExtension) binding.requireExtensions();
    handle.open(this.#location, options.readOnly ?? false, options.timeout ?? 0);
    handle.configure('foreignKeys', options.enableForeignKeyConstraints ?? true);
    handle.configure('doubleQuotesInQueries', options.enableDoubleQuotedStringLiterals ?? false);
    handle.configure('doubleQuotesInSchemas', options.enableDoubleQuotedStringLiterals ?? false);
    handle.configure('defensive', options.defensive ?? true);
    this.#allowExtensions(options.allowExtension ?? false);
    if (options.limits) Object.assign(this.limits, options.limits);
  }

  #allowExtensions(allow) {
    this.#handle.configure('extensions', allow);
    this.#loadsExtensions = allow;
  }

  open() {
    this.#connect();
  }

  close() {
    this.#handle.close();
  }

  prepare(sql, options = undefined) {
    const handle = this.#open();
    checked(sql, 'sql', 'a string');
    const overrides = options === undefined ? undefined : readOptions(options, STATEMENT_OPTIONS);
    const statement = new binding.Statement(handle, sql);
    for (const setting in STATEMENT_OPTIONS) {
      const enabled = overrides?.[setting] ?? this.#options[setting];
      if (enabled !== undefined) statement.configure(setting, enabled);
    }
    return new StatementSync(INTERNAL, statement);
  }

  exec(sql) {
    this.#open().exec(checked(sql, 'sql', 'a string'));
  }

  function(name, ...rest) {
    const handle = this.#open();
    checked(name, 'name', 'a string');
    const options = readOptions(rest.length > 1 ? rest[0] : {}, FUNCTION_OPTIONS);
    const body = checked(rest[rest.length > 1 ? 1 : 0], 'function', 'a function');
    handle.defineFunction(name, options.varargs ? ANY_ARITY : body.length, options, body);
  }

  createTagStore(capacity) {
    this.#open();
    if (typeof capacity !== 'number') return new SQLTagStore(INTERNAL, this, TAG_STORE_CAPACITY);
    return new SQLTagStore(INTERNAL, this, capacity < 0 ? Infinity : Math.trunc(capacity));
  }

  location(dbName = 'main') {
    return this.#open().location(checked(dbName, 'dbName', 'a string')) || null;
  }

  aggregate(name, definition) {
    const handle = this.#open();
    const { start, step, result } = definition;
    if (start === undefined) throw wrongType('options.start', 'a function or a primitive value');
    checked(step, 'options.step', 'a function');
    const options = readOptions(definition, { ...FUNCTION_OPTIONS, inverse: 'a function' });
    const { inverse } = options;
    // The first parameter of each is the running value.
    const arity = options.varargs ? ANY_ARITY : Math.max(step.length, inverse?.length ?? 0, 1) - 1;
    handle.defineAggregate(`${name}`, arity, options, { __proto__: null, start, step, inverse, result });
  }

  createSession(options = {}) {
    const handle = this.#open();
    const { db = 'main', table } = readOptions(options, { table: 'a string', db: 'a string' });
    requireSessions();
    return new Session(INTERNAL, new binding.Session(handle, db, table || undefined));
  }

  applyChangeset(changeset, options = {}) {
    const handle = this.#open();
    checked(changeset, 'changeset', 'a Uint8Array');
    const { filter, onConflict } = readOptions(options, { onConflict: 'a function', filter: 'a function' });
    requireSessions();
    return binding.applyChangeset(handle, changeset, filter, onConflict);
  }

  enableLoadExtension(allow) {
    if (checked(allow, 'allow', 'a boolean') && !this.#options.allowExtension) {
      throw invalidState('Cannot enable extension loading because it was disabled at database creation.');
    }
    this.#allowExtensions(allow);
  }

  enableDefensive(active) {
    this.#handle.configure('defensive', checked(active, 'active', 'a boolean'));
  }

  loadExtension(path, entryPoint) {
    const handle = this.#open();
    if (!this.#loadsExtensions) throw invalidState('extension loading is not allowed');
    handle.loadExtension(checked(path, 'path', 'a string'), entryPoint);
  }

  serialize(dbName = 'main') {
    return this.#open().serialize(checked(dbName, 'dbName', 'a string'));
  }

  deserialize(buffer, options = {}) {
    const handle = this.#open();
    if (checked(buffer, 'buffer', 'a Uint8Array').length === 0) {
      throw failure(TypeError, 'ERR_INVALID_ARG_VALUE', 'The "buffer" argument must not be empty.');
    }
    handle.deserialize(buffer, readOptions(options, { dbName: 'a string' }).dbName ?? 'main');
  }

  setAuthorizer(callback) {
    if (callback !== null && typeof callback !== 'function')
      throw wrongType('callback', 'a function or null');
    this.#handle.setAuthorizer(callback);
  }

  [Symbol.dispose]() {
    if (this.#handle.isOpen) this.#handle.close();
  }
}

/** A function, so that a call without `new` has Node's error. */
export function DatabaseSync(...args) {
  if (!binding.Database) throw notImplemented('node:sqlite, in a build without the `sqlite` feature,');
  if (new.target) return Reflect.construct(Database, args, new.target);
  throw failure(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');
}
DatabaseSync.prototype = Database.prototype;
Database.prototype.constructor = DatabaseSync;

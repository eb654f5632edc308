// The SQLite database behind a `Storage`. Its tables and triggers have Node's names, so either can open the other's file.

import { process } from 'native:process';
import { Buffer } from '../buffer/buffer.js';
import { DOMException } from '../internal/dom-exception.js';
import { invalidState } from '../internal/errors.js';
import { DatabaseSync } from '../sqlite/database.js';

const SCHEMA_VERSION = 1;
const QUOTA_BYTES = 10 * 2 ** 20;
const LOCK_PATIENCE_MS = 3000;
const OVER_QUOTA = 'QuotaExceeded';

const ITEMS = 'nodejs_webstorage';
const STATE = 'nodejs_webstorage_state';

const sizeOf = (row) => `(length(${row}.key) + length(${row}.value))`;

/** The database keeps the total itself, since several processes may write to it. */
const trigger = (event, growth) => `
  CREATE TRIGGER IF NOT EXISTS nodejs_quota_${event} AFTER ${event} ON ${ITEMS} BEGIN
    UPDATE ${STATE} SET total_size = total_size + ${growth};
    SELECT RAISE(ABORT, '${OVER_QUOTA}') FROM ${STATE} WHERE total_size > max_size AND ${growth} > 0;
  END;`;

const SCHEMA = `
  BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS ${ITEMS} (key BLOB NOT NULL PRIMARY KEY, value BLOB NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS ${STATE} (
    max_size INTEGER NOT NULL DEFAULT ${QUOTA_BYTES},
    total_size INTEGER NOT NULL,
    schema_version INTEGER NOT NULL DEFAULT 0,
    single_row_ INTEGER NOT NULL PRIMARY KEY DEFAULT 1 CHECK (single_row_ = 1)
  ) STRICT;
  ${trigger('insert', sizeOf('NEW'))}
  ${trigger('update', `${sizeOf('NEW')} - ${sizeOf('OLD')}`)}
  ${trigger('delete', `-${sizeOf('OLD')}`)}
  INSERT OR IGNORE INTO ${STATE} (total_size, schema_version) VALUES (0, ${SCHEMA_VERSION});`;

/** Strings are kept as UTF-16, so that lone surrogates survive. */
const encode = (text) => Buffer.from(text, 'utf16le');
const decode = (bytes) => (bytes === undefined ? null : Buffer.from(bytes).toString('utf16le'));

function openDatabase(location) {
  const database = new DatabaseSync(location, { timeout: LOCK_PATIENCE_MS });
  try {
    database.exec("PRAGMA encoding = 'UTF-16le'; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    database.exec(SCHEMA);
    if (database.prepare(`SELECT schema_version FROM ${STATE}`).get().schema_version > SCHEMA_VERSION)
      throw invalidState('localStorage was created with a newer version of Node.js');
    database.exec('COMMIT');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export class Store {
  #location;
  #database;
  #statements = new Map();

  /** @param {string} location A path, or `:memory:`. Nothing is opened until it is needed. */
  constructor(location) {
    this.#location = location;
  }

  #statement(sql) {
    if (this.#database === undefined) {
      this.#database = openDatabase(this.#location);
      // Closing moves the write-ahead log into the file, which can then be copied alone.
      if (this.#location !== ':memory:') process.once('exit', () => this.#close());
    }
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#database.prepare(sql));
    return this.#statements.get(sql);
  }

  #close() {
    this.#database.close();
    this.#database = undefined;
    this.#statements.clear();
  }

  count() {
    return this.#statement(`SELECT count(*) AS count FROM ${ITEMS}`).get().count;
  }

  keys() {
    const rows = this.#statement(`SELECT key FROM ${ITEMS} ORDER BY key`).all();
    return rows.map(({ key }) => decode(key));
  }

  keyAt(index) {
    return decode(this.#statement(`SELECT key FROM ${ITEMS} ORDER BY key LIMIT 1 OFFSET ?`).get(index)?.key);
  }

  get(key) {
    return decode(this.#statement(`SELECT value FROM ${ITEMS} WHERE key = ?`).get(encode(key))?.value);
  }

  set(key, value) {
    const sql = `INSERT INTO ${ITEMS} VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value`;
    try {
      this.#statement(sql).run(encode(key), encode(value));
    } catch (error) {
      if (error.message !== OVER_QUOTA) throw error;
      throw new DOMException('Setting the value exceeded the quota', 'QuotaExceededError');
    }
  }

  delete(key) {
    this.#statement(`DELETE FROM ${ITEMS} WHERE key = ?`).run(encode(key));
  }

  clear() {
    this.#statement(`DELETE FROM ${ITEMS}`).run();
  }
}

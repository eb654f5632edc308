// node:sqlite. In a build without SQLite the module still loads, for packages that offer it as one driver of several.

import { runtimeOptions } from 'native:options';
import * as binding from 'native:sqlite';
import { failure, readLocation, readOptions } from './arguments.js';
import { DatabaseSync, handleOf } from './database.js';
import { Session } from './session.js';
import { StatementSync } from './statement.js';

if (runtimeOptions.compatibility.noSqlite) {
  throw failure(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', 'No such built-in module: node:sqlite');
}

const numbered = (first, names) => names.split(/\s+/).map((name, index) => [`SQLITE_${name}`, first + index]);

const constants = Object.fromEntries([
  ...numbered(0, 'CHANGESET_OMIT CHANGESET_REPLACE CHANGESET_ABORT'),
  ...numbered(
    1,
    'CHANGESET_DATA CHANGESET_NOTFOUND CHANGESET_CONFLICT CHANGESET_CONSTRAINT CHANGESET_FOREIGN_KEY',
  ),
  ...numbered(0, 'OK DENY IGNORE'),
  ...numbered(
    0,
    `COPY CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW
    CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER
    DROP_TEMP_VIEW DROP_TRIGGER DROP_VIEW INSERT PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE
    REINDEX ANALYZE CREATE_VTABLE DROP_VTABLE FUNCTION SAVEPOINT RECURSIVE`,
  ),
]);

async function copy(handle, location, { source = 'main', target = 'main', rate = 100, progress }) {
  const job = new binding.Backup(handle, location, source, target);
  try {
    while (true) {
      const [isDone, totalPages, remainingPages] = await job.step(rate);
      if (isDone) return totalPages;
      if (remainingPages > 0) progress?.({ totalPages, remainingPages });
    }
  } finally {
    job.finish();
  }
}

/** @returns {Promise<number>} The number of pages. */
function backup(sourceDb, path, options = {}) {
  const kinds = { rate: 'an integer', source: 'a string', target: 'a string', progress: 'a function' };
  return copy(handleOf(sourceDb), readLocation(path), readOptions(options, kinds));
}

export default { DatabaseSync, StatementSync, Session, constants, backup };

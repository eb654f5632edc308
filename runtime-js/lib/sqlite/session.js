// A record of the changes to a database.

import * as binding from 'native:sqlite';
import { notImplemented } from '../internal/errors.js';
import { requireInternal } from './arguments.js';

export function requireSessions() {
  if (!binding.Session)
    throw notImplemented('A session, in a build whose SQLite lacks SQLITE_ENABLE_SESSION,');
}

export class Session {
  #handle;

  constructor(key = undefined, handle = undefined) {
    requireInternal(key);
    this.#handle = handle;
  }

  changeset() {
    return this.#handle.changes(false);
  }

  patchset() {
    return this.#handle.changes(true);
  }

  close() {
    this.#handle.close();
  }

  [Symbol.dispose]() {
    try {
      this.#handle.close();
    } catch {
      // It is closed already.
    }
  }
}

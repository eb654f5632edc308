// Heap snapshots as files and as streams, and a worker's snapshots and profiles.

import * as native from 'native:heap';
import { load } from 'native:loader';
import { codedError } from '../internal/errors.js';
import { warnNoEffect } from '../internal/no-effect.js';
import { validateObject, validateUint32 } from '../internal/validators.js';
import { fileURLToPath, isURL } from '../url/convert.js';

/** @typedef {(question: string) => Promise<[unknown, Error?]>} Ask Puts a question to a worker. */

/** @param {{ exposeInternals?: boolean, exposeNumericValues?: boolean }} [options] Internals are always shown. */
function checkOptions(options = {}) {
  validateObject(options, 'options');
  if (options.exposeNumericValues) warnNumbersAreHidden('exposeNumericValues');
}

/** @param {string} option */
export const warnNumbersAreHidden = (option) =>
  warnNoEffect(`The option ${option}`, 'a number takes no memory of its own, and is not in a snapshot');

const streamOf = (spool) => new (load('v8/snapshot-stream.js').HeapSnapshotStream)(spool);

/**
 * @param {string | Buffer | URL} [filename]
 * @returns {string | Buffer} the name of the file
 */
export function writeHeapSnapshot(filename = native.snapshotName(), options = undefined) {
  const path = isURL(filename) ? fileURLToPath(filename) : filename;
  checkOptions(options);
  native.writeSnapshot(path);
  return path;
}

export function getHeapSnapshot(options) {
  checkOptions(options);
  return streamOf(native.spoolSnapshot());
}

/** @param {number} limit The most snapshots. A limit here is never raised, so there is one. */
export function setHeapSnapshotNearHeapLimit(limit) {
  validateUint32(limit, 'limit', 1);
  native.snapshotNearLimit();
  if (!native.hasMemoryLimit)
    warnNoEffect('v8.setHeapSnapshotNearHeapLimit()', 'set a limit with --max-memory');
}

/** @param {Ask} ask */
async function resultOf(ask, question) {
  const [result, error] = await ask(question);
  if (error) throw error;
  return result;
}

/** @param {Ask} ask */
export function snapshotOfWorker(options, ask) {
  checkOptions(options);
  return resultOf(ask, 'heap snapshot').then(streamOf);
}

class HeapProfileHandle {
  #ask;
  #profile;

  /** @param {Ask} ask */
  constructor(ask) {
    this.#ask = ask;
  }

  /** @returns {Promise<string>} the profile as JSON */
  stop() {
    this.#profile ??= resultOf(this.#ask, 'stop heap profile');
    return this.#profile;
  }

  async [Symbol.asyncDispose]() {
    await this.stop();
  }
}

/** @param {Ask} ask */
export async function profileWorker(ask) {
  if (await resultOf(ask, 'start heap profile')) return new HeapProfileHandle(ask);
  throw codedError(Error, 'ERR_HEAP_PROFILE_HAVE_BEEN_STARTED', 'heap profiler have been started');
}

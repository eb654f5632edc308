// The stream of a heap snapshot that has been taken, and waits in a temporary file.

import { readSpool } from 'native:heap';
import Stream from '../stream/index.js';

const { Readable } = Stream;

export class HeapSnapshotStream extends Readable {
  #spool;
  #wantsAll = false;

  constructor(spool) {
    super();
    this.#spool = spool;
  }

  /** As on Node, a bare `read()` gives the whole snapshot. A listener or a pipe gets it a part at a time. */
  read(size) {
    const isBare = this.readableFlowing === null && this.listenerCount('readable') === 0;
    this.#wantsAll = size === undefined && isBare;
    return super.read(size);
  }

  _read(size) {
    this.push(readSpool(this.#spool, this.#wantsAll ? Number.MAX_SAFE_INTEGER : size) ?? null);
  }

  _destroy(error, callback) {
    readSpool(this.#spool, 0);
    callback(error);
  }
}

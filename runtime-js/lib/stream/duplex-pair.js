import { Duplex } from './duplex.js';

/** One end of a pair. What is written here is read from its peer. */
class DuplexSide extends Duplex {
  #peer = null;
  /** Completes the peer's write, once this side is read. */
  #releaseWriter = null;

  static connect(options) {
    const pair = [new DuplexSide(options), new DuplexSide(options)];
    pair[0].#peer = pair[1];
    pair[1].#peer = pair[0];
    return pair;
  }

  _read() {
    const release = this.#releaseWriter;
    this.#releaseWriter = null;
    release?.();
  }

  _write(chunk, _encoding, callback) {
    // An empty chunk is not queued, so no read would ever follow it.
    if (!this.writableObjectMode && chunk.length === 0) return process.nextTick(callback);
    this.#peer.push(chunk);
    this.#peer.#releaseWriter = callback;
  }

  _final(callback) {
    this.#peer.once('end', callback).push(null);
  }
}

export const duplexPair = (options) => DuplexSide.connect(options);

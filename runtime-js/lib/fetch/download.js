// The body of a fetched response, decoded, as a `Supply`.

import { requireBuiltin } from 'native:loader';

/** So much is read before anybody asks, which frees the connection of a small response that nobody reads. */
const READ_AHEAD = 64 * 1024;
/** Each coding multiplies the work, so a long list is an attack. */
const MAX_CODINGS = 5;
const KNOWN_CODING = /^((x-)?gzip|deflate|br|zstd)$/;

/** A truncated stream gives what it holds, as in browsers. */
function createDecoder(coding, firstByte) {
  const zlib = requireBuiltin('zlib');
  const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH, ZSTD_e_flush } = zlib.constants;
  if (coding === 'br') return zlib.createBrotliDecompress({ finishFlush: BROTLI_OPERATION_FLUSH });
  if (coding === 'zstd') return zlib.createZstdDecompress({ finishFlush: ZSTD_e_flush });
  const options = { finishFlush: Z_SYNC_FLUSH };
  if (coding !== 'deflate') return zlib.createGunzip(options);
  // Some servers leave out the zlib wrapper, whose first byte names method 8.
  return (firstByte & 0x0f) === 8 ? zlib.createInflate(options) : zlib.createInflateRaw(options);
}

export class Download {
  #incoming;
  #onFault;
  #signal;
  /** The response, then each decoder. */
  #stages = [];
  #chunks = [];
  #size = 0;
  #isComplete = false;
  #failure;
  #wake;
  #onFailure;

  /**
   * @param {(error: Error) => void} onFault Called when the body cannot be decoded.
   * @param {AbortSignal | null} signal It can still abort the reading of a body that has all arrived.
   */
  constructor(incoming, contentEncoding, onFault, signal) {
    this.#incoming = incoming;
    this.#onFault = onFault;
    this.#signal = signal;
    const codings =
      contentEncoding
        ?.toLowerCase()
        .split(',')
        .map((coding) => coding.trim()) ?? [];
    if (codings.length > MAX_CODINGS) {
      onFault(
        new Error(
          `too many content-encodings in response: ${codings.length}, maximum allowed is ${MAX_CODINGS}`,
        ),
      );
    }
    this.#decode(incoming, codings.every((coding) => KNOWN_CODING.test(coding)) ? codings : []);
  }

  #decode(stage, codings) {
    this.#stages.push(stage);
    const onEnd = () => {
      this.#isComplete = true;
      this.#wake?.();
    };
    stage.on('end', onEnd);
    if (codings.length === 0) {
      stage.on('data', (chunk) => this.#store(chunk));
      return;
    }
    stage.once('data', (first) => {
      const decoder = createDecoder(codings.at(-1), first[0]).on('error', this.#onFault);
      decoder.write(first);
      stage.off('end', onEnd).pipe(decoder);
      this.#decode(decoder, codings.slice(0, -1));
    });
  }

  #store(chunk) {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size >= READ_AHEAD) this.#stages.at(-1).pause();
    this.#wake?.();
  }

  async next() {
    while (!this.#failure && this.#chunks.length === 0 && !this.#isComplete) {
      this.#stages.at(-1).resume();
      await new Promise((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.#signal?.aborted) this.fail(this.#signal.reason);
    if (this.#failure) throw this.#failure.reason;
    const chunk = this.#chunks.shift();
    if (chunk) this.#size -= chunk.length;
    return chunk;
  }

  #stop() {
    this.#chunks = [];
    for (const decoder of this.#stages.slice(1)) decoder.destroy();
    this.#wake?.();
  }

  watch(onFailure) {
    this.#onFailure = onFailure;
    if (this.#failure) onFailure(this.#failure.reason);
  }

  fail(reason) {
    this.#failure ??= { reason };
    this.#onFailure?.(this.#failure.reason);
    this.#stop();
  }

  cancel() {
    this.#isComplete = true;
    this.#stop();
    // What has all arrived is drained, so that its connection can be used again.
    if (this.#incoming.complete) this.#incoming.unpipe()._dump();
    else this.#incoming.destroy();
  }
}

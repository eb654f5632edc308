// How messages lie on a channel: as lines of JSON, or as V8's serialization after a length.

import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';

const NEWLINE = 0x0a;
const LENGTH_SIZE = 4;

export class JsonFraming {
  /** The start of a line that has not ended yet. */
  #parts = [];

  encode(message) {
    return `${JSON.stringify(message)}\n`;
  }

  /** The frames that `chunk` completes. */
  split(chunk) {
    const end = chunk.lastIndexOf(NEWLINE);
    if (end < 0) {
      this.#parts.push(chunk);
      return [];
    }
    const lines =
      this.#parts.length === 0
        ? chunk.utf8Slice(0, end)
        : Buffer.concat([...this.#parts, chunk.subarray(0, end)]).utf8Slice();
    this.#parts = end + 1 < chunk.length ? [chunk.subarray(end + 1)] : [];
    return lines.split('\n');
  }

  decode(frame) {
    return JSON.parse(frame);
  }
}

export class AdvancedFraming {
  #codec = load('v8/serialization.js');
  #parts = [];
  #held = 0;
  /** How many bytes must be held before it is worth joining them. */
  #needed = LENGTH_SIZE;

  encode(message) {
    const body = this.#codec.serialize(message);
    const length = Buffer.allocUnsafe(LENGTH_SIZE);
    length.writeUInt32BE(body.length);
    return Buffer.concat([length, body]);
  }

  split(chunk) {
    this.#parts.push(chunk);
    this.#held += chunk.length;
    if (this.#held < this.#needed) return [];
    const frames = [];
    let rest = this.#parts.length === 1 ? chunk : Buffer.concat(this.#parts);
    for (;;) {
      this.#needed = LENGTH_SIZE + (rest.length < LENGTH_SIZE ? 0 : rest.readUInt32BE());
      if (rest.length < this.#needed) break;
      frames.push(rest.subarray(LENGTH_SIZE, this.#needed));
      rest = rest.subarray(this.#needed);
    }
    this.#parts = rest.length > 0 ? [rest] : [];
    this.#held = rest.length;
    return frames;
  }

  decode(frame) {
    return this.#codec.deserialize(frame);
  }
}

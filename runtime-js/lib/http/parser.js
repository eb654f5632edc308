// The native parser, as connections use it.

import { createParser, execute } from 'native:http';
import { Buffer } from '../buffer/buffer.js';
import { parserLimits } from './settings.js';

// What the parser tells of a head. `crates/node-http/src/reader.rs` has the same numbers.
export const KEEP_ALIVE = 1;
export const WANTS_UPGRADE = 2;
export const HAS_HOST = 4;
export const HAS_EXPECTATION = 8;
export const DECLARES_BODY = 16;

// What `onHead` may answer.
export const READ_BODY = 0;
export const SKIP_BODY = 1;
export const LEAVE_HTTP = 2;

/**
 * @typedef {object} Sink What a parser reports to.
 * @property {(traits: number, lines: string, first: string | number, second: string, version: number) => number} onHead
 *   `first` and `second` are the method and the target, or the status and its reason. `version` is 11 for 1.1.
 * @property {(chunk: Buffer) => void} onBody
 * @property {(trailerLines: string | undefined) => void} onEnd
 * @property {(rest: Buffer) => void} onUpgrade
 * @property {(code: string, reason: string, bytesParsed: number, packet: Buffer) => void} onFault
 */

/**
 * @param {'request' | 'response'} kind
 * @param {object} owner The server or request whose limits apply.
 * @param {object} [socket] The connection of a server.
 */
export function parserFor(kind, owner, socket) {
  const { size, count, lenient } = parserLimits(owner);
  return createParser(kind === 'response', size, count, lenient, socket ?? owner, socket?._handle);
}

/** Parses a chunk of a stream. If a listener throws, the rest of the chunk is parsed on the next tick. */
export function feed(parser, sink, chunk) {
  const bytes = ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk);
  let hasThrown = true;
  try {
    execute(parser, sink, bytes);
    hasThrown = false;
  } finally {
    if (hasThrown) process.nextTick(feed, parser, sink, '');
  }
}

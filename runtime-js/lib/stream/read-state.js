// The state of a readable side, and its queue of chunks.

import { requireBuiltin } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { ANSWERED_EARLY, defineExchangeFlags } from './exchange.js';
import { configure, defaultMarks, SHARED_DEFAULTS } from './options.js';

/** Taken slots at the front of the queue are dropped once there are this many, and they are half of it. */
const COMPACT_AFTER = 1024;

/** Packages read these fields through `_readableState`, so they have Node's names. */
export function ReadableState(options, _stream, isDuplex) {
  this.highWaterMark = defaultMarks.bytes;
  this.buffer = [];
  this.bufferIndex = 0;
  this.length = 0;
  /** `null` until a consumer chooses between flowing and paused. */
  this.flowing = null;
  /** `null` until `pause` or `resume` is called. */
  this.paused = null;
  /** How far the latest call of `_read` has come. `push` is its answer. */
  this.exchange = ANSWERED_EARLY;
  this.needReadable = false;
  this.emittedReadable = false;
  this.resumeScheduled = false;
  this.readingMore = false;
  this.dataListening = false;
  this.dataEmitted = false;
  this.ended = false;
  this.endEmitted = false;
  this.destroyed = false;
  this.closed = false;
  this.closeEmitted = false;
  if (!options) return;
  configure(this, options, isDuplex ? 'readable' : undefined);
  if (options.encoding) useDecoder(this, options.encoding);
}

Object.assign(ReadableState.prototype, SHARED_DEFAULTS, {
  readableListening: false,
  decoder: null,
  encoding: null,
  /** Replaced, never changed in place. */
  pipes: Object.freeze([]),
  /** The destination that is full, or a Set of those once there have been several pipes. */
  awaitDrainWriters: null,
  multiAwaitDrain: false,
});

defineExchangeFlags(ReadableState.prototype, 'reading');
Object.defineProperty(ReadableState.prototype, 'pipesCount', {
  get() {
    return this.pipes.length;
  },
});

export function useDecoder(state, encoding) {
  state.decoder = new (requireBuiltin('string_decoder').StringDecoder)(encoding);
  state.encoding = encoding;
}

export function forgetFullDestinations(state) {
  if (state.multiAwaitDrain) state.awaitDrainWriters.clear();
  else state.awaitDrainWriters = null;
}

export function putBack(state, chunk) {
  if (state.bufferIndex > 0) state.buffer[--state.bufferIndex] = chunk;
  else state.buffer.unshift(chunk);
}

/** Removes the first chunk. Like `takeUnits`, it leaves `state.length` to the caller. */
export function takeChunk(state) {
  const queue = state.buffer;
  const index = state.bufferIndex;
  if (queue.length === 1) return queue.pop();
  const chunk = queue[index];
  const taken = index + 1;
  queue[index] = null;
  if (taken === queue.length || (taken > COMPACT_AFTER && taken * 2 > queue.length)) {
    queue.splice(0, taken);
    state.bufferIndex = 0;
  } else {
    state.bufferIndex = taken;
  }
  return chunk;
}

function splitHead(state, head, size) {
  state.buffer[state.bufferIndex] = head.slice(size);
  return head.slice(0, size);
}

/** Removes `size` bytes or characters, which the queue must hold. */
export function takeUnits(state, size) {
  const head = state.buffer[state.bufferIndex];
  if (head.length > size) return splitHead(state, head, size);
  const first = takeChunk(state);
  // Bytes that were put back stay bytes, unless a decoding stream is read to the bottom.
  if (head.length === size) return state.decoder && size === state.length ? `${first}` : first;
  const pieces = [first];
  for (let missing = size - first.length; missing > 0 && state.buffer.length > 0; ) {
    const next = state.buffer[state.bufferIndex];
    const piece = next.length > missing ? splitHead(state, next, missing) : takeChunk(state);
    pieces.push(piece);
    missing -= piece.length;
  }
  return state.decoder ? pieces.join('') : Buffer.concat(pieces, size);
}

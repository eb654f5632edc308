// Most responses are one chunk, on a stream whose other events nobody follows. These take such a stream through
// the same states as `Duplex` would, without its dozens of calls and its ticks.

import { currentFrame } from 'native:async_context';
import { duplicate } from 'native:http';
import { Buffer } from '../buffer/buffer.js';
import { activeChannels } from '../diagnostics_channel/active.js';
import { Duplex } from '../stream/duplex.js';
import { settleEndCallbacks } from '../stream/write-ending.js';
import { PAST_FINAL } from '../stream/write-state.js';
import { debug } from './observers.js';
import { kExchange } from './symbols.js';

const { destroy } = Duplex.prototype;

/** `stream.end(chunk)`, if nothing else is being written. Tells whether it could. */
export function endWithChunk(exchange, state, chunk) {
  const isPlain = typeof chunk === 'string' ? state.defaultEncoding === 'utf8' : chunk instanceof Buffer;
  if (!isPlain || chunk.length === 0 || state.pendingcb !== 0 || state.corked !== 0 || state.ending)
    return false;
  // A request that waits for its connection is corked, so this one has an id.
  if (exchange.sentHeaders === undefined || exchange.isOutputEnded) return false;
  if (exchange.timing !== null || activeChannels.size > 0) return false;
  state.length = chunk.length;
  state.ending = true;
  state.ended = true;
  exchange.isOutputEnded = true;
  exchange.isSendingLast = true;
  exchange.writerFrame = currentFrame();
  exchange.connection.native.writeLast(exchange.id, chunk);
  return true;
}

/** That chunk has been framed. Tells whether anybody listened. */
export function finishLastChunk(exchange) {
  const { stream } = exchange;
  const state = stream._writableState;
  exchange.isSendingLast = false;
  state.length = 0;
  state.stage = PAST_FINAL;
  if (!exchange.isInputEnded) exchange.finishOutput();
  if (stream._events.prefinish !== undefined) stream.emit('prefinish');
  state.finished = true;
  if (state.endCallbacks) settleEndCallbacks(state, null);
  return stream.emit('finish');
}

/** Whether nobody could tell the end of `readable` from its having ended already. */
export function isUnwatched(readable) {
  const events = readable._events;
  const state = readable._readableState;
  return (
    state.length === 0 && !state.readableListening && events.end === undefined && events.data === undefined
  );
}

/** Ends a stream for which `isUnwatched` holds, without the ticks that reading it to its end takes. */
export function endSilently(readable) {
  const state = readable._readableState;
  state.ended = true;
  state.endEmitted = true;
}

/** Closes and destroys a finished stream that nghttp2 has closed without an error. Tells whether it could. */
export function closeQuietly(exchange) {
  const { stream, connection } = exchange;
  const isObserved = exchange.timer !== null || exchange.timing !== null || debug || activeChannels.size > 0;
  if (isObserved || exchange.isClosed || !connection.isServer || stream.destroy !== destroy) return false;
  if (!isUnwatched(stream)) return false;
  const input = stream._readableState;
  const output = stream._writableState;
  input.ended = input.endEmitted = input.destroyed = input.closed = input.closeEmitted = true;
  output.destroyed = output.closed = output.closeEmitted = true;
  exchange.isInputEnded = exchange.isClosed = exchange.isGone = true;
  connection.forget(exchange);
  stream.emit('close');

  // With no cycle left, these objects are freed with their last reference, and not by the collector.
  exchange.request = exchange.response = null;
  stream[kExchange] = duplicate(exchange);
  stream[kExchange].stream = null;
  return true;
}

// What a readable side tells its consumer: that there is something to read, and that there will be no more.
//
// 'readable' is edge-triggered. A consumer that found too little arms it (`needReadable`), the next arrival
// fires it, and it then stays latched (`emittedReadable`) until its listeners have run or somebody reads.

import { destroyIfSpent } from './lifecycle.js';

/** Flowing mode is a consumer like any other: one that reads until nothing is left. */
export function flow(stream, state) {
  while (state.flowing && stream.read() !== null);
}

function fire(stream, state) {
  const hasNews = state.length > 0 || state.ended;
  if (hasNews && !state.destroyed && !state.errored) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  if (state.flowing) flow(stream, state);
  else state.needReadable ||= !state.ended && state.length <= state.highWaterMark;
}

/** @param {boolean} [atOnce] Fires now, latched or not. The default is the next tick. */
export function signalReadable(stream, state, atOnce) {
  const wasLatched = state.emittedReadable;
  state.needReadable = false;
  state.emittedReadable = true;
  if (atOnce) fire(stream, state);
  else if (!wasLatched) process.nextTick(fire, stream, state);
}

function followWithEnd(duplex) {
  if (duplex.writable && !duplex.writableEnded && !duplex.destroyed) duplex.end();
}

function conclude(stream, state) {
  // Since this was scheduled, a chunk may have been put back, or the stream may have ended in another way.
  if (state.length > 0 || state.endEmitted || state.errored || state.closeEmitted) return;
  state.endEmitted = true;
  stream.emit('end');
  if (stream.allowHalfOpen === false && stream.writable) process.nextTick(followWithEnd, stream);
  else destroyIfSpent(stream);
}

/** For a consumer that has asked for more than there is: 'end' follows, if there will never be more. */
export function signalIfExhausted(stream, state) {
  if (state.length === 0 && state.ended && !state.endEmitted) process.nextTick(conclude, stream, state);
}

// `readable.pipe` and `readable.unpipe`.

import { listenFirst } from './legacy-pipe.js';
import { fail } from './lifecycle.js';

const isStandardOutput = (stream) =>
  stream._isStdio === true && (stream === process.stdout || stream === process.stderr);

function addDestination(state, destination) {
  if (state.pipes.length === 1 && !state.multiAwaitDrain) {
    state.multiAwaitDrain = true;
    state.awaitDrainWriters = new Set(state.awaitDrainWriters ? [state.awaitDrainWriters] : []);
  }
  state.pipes = [...state.pipes, destination];
}

/** Notes that `destination` has room again, and resumes the source if no other is full. */
function noteDrained(source, destination) {
  const state = source._readableState;
  if (state.multiAwaitDrain) state.awaitDrainWriters.delete(destination);
  else if (state.awaitDrainWriters === destination) state.awaitDrainWriters = null;
  const anyFull = state.multiAwaitDrain ? state.awaitDrainWriters.size > 0 : state.awaitDrainWriters !== null;
  if (!anyFull && state.dataListening) source.resume();
}

export function pipe(source, destination, options) {
  const state = source._readableState;
  let attached = true;
  let onDrain;

  const disconnect = () => source.unpipe(destination);
  const onSourceEnd =
    options?.end === false || isStandardOutput(destination) ? disconnect : () => destination.end();

  function waitForRoom() {
    if (attached) {
      if (state.pipes.includes(destination)) {
        if (state.pipes.length > 1) {
          state.awaitDrainWriters.add(destination);
        } else {
          state.awaitDrainWriters = destination;
          state.multiAwaitDrain = false;
        }
      }
      source.pause();
    }
    if (onDrain) return;
    onDrain = () => noteDrained(source, destination);
    destination.on('drain', onDrain);
  }

  function forward(chunk) {
    try {
      if (destination.write(chunk) === false) waitForRoom();
    } catch (error) {
      destination.destroy(error);
    }
  }

  function onDestinationError(error) {
    disconnect();
    destination.removeListener('error', onDestinationError);
    if (destination.listenerCount?.('error') !== 0) return;
    // This listener must not count as having handled the error.
    const side = destination._writableState ?? destination._readableState;
    if (side && !side.errorEmitted) fail(destination, error);
    else destination.emit('error', error);
  }

  function onDestinationClose() {
    destination.removeListener('finish', onDestinationFinish);
    disconnect();
  }

  function onDestinationFinish() {
    destination.removeListener('close', onDestinationClose);
    disconnect();
  }

  // One `unpipe` undoes one `pipe`, even where the same pair is joined twice.
  function onUnpipe(from, claim) {
    if (from !== source || claim?.hasUnpiped !== false) return;
    claim.hasUnpiped = true;
    destination.removeListener('close', onDestinationClose);
    destination.removeListener('finish', onDestinationFinish);
    if (onDrain) destination.removeListener('drain', onDrain);
    destination.removeListener('error', onDestinationError);
    destination.removeListener('unpipe', onUnpipe);
    source.removeListener('end', onSourceEnd);
    source.removeListener('data', forward);
    attached = false;
    // The 'drain' that the source waits for can no longer reach it.
    if (onDrain && state.awaitDrainWriters && (destination._writableState?.needDrain ?? true)) onDrain();
  }

  addDestination(state, destination);
  if (state.endEmitted) process.nextTick(onSourceEnd);
  else source.once('end', onSourceEnd);
  destination.on('unpipe', onUnpipe);
  source.on('data', forward);
  listenFirst(destination, 'error', onDestinationError);
  destination.once('close', onDestinationClose);
  destination.once('finish', onDestinationFinish);
  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) waitForRoom();
  else if (!state.flowing) source.resume();
  return destination;
}

/** Detaches one destination, or all of them if none is named. */
export function unpipe(source, destination) {
  const state = source._readableState;
  const index = destination ? state.pipes.indexOf(destination) : 0;
  if (index < 0 || state.pipes.length === 0) return;
  const detached = destination ? [destination] : state.pipes;
  state.pipes = destination ? state.pipes.toSpliced(index, 1) : [];
  if (state.pipes.length === 0) source.pause();
  for (const each of detached) each.emit('unpipe', source, { hasUnpiped: false });
}

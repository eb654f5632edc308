// `readable.pipe` and `readable.unpipe`.

import { fail } from './lifecycle.js';
import { Subscriptions } from './subscriptions.js';

const isStandardOutput = (stream) =>
  stream._isStdio === true && (stream === process.stdout || stream === process.stderr);

/** The destinations that hold the source back. Packages know these fields: one stream, or a Set once it fans out. */
const fullDestinations = {
  allowSeveral(state) {
    const only = state.awaitDrainWriters;
    state.awaitDrainWriters = new Set(only ? [only] : []);
    state.multiAwaitDrain = true;
  },

  add(state, destination) {
    state.multiAwaitDrain = state.pipes.length > 1;
    state.awaitDrainWriters = state.multiAwaitDrain ? state.awaitDrainWriters.add(destination) : destination;
  },

  /** Returns whether none is left. */
  remove(state, destination) {
    const full = state.awaitDrainWriters;
    if (state.multiAwaitDrain) full.delete(destination);
    else if (full === destination) state.awaitDrainWriters = null;
    return state.multiAwaitDrain ? full.size === 0 : state.awaitDrainWriters === null;
  },
};

/** What one call of `pipe` sets up, and one `unpipe` undoes. The same pair of streams may have several. */
class Link {
  constructor(source, destination) {
    this.source = source;
    this.destination = destination;
    this.state = source._readableState;
    this.subscriptions = new Subscriptions();
    this.isCut = false;
    /** Most links never meet backpressure, and never listen for 'drain'. */
    this.hasStalled = false;
  }

  connect(endsDestination) {
    const { source, destination, subscriptions } = this;
    const leave = () => source.unpipe(destination);
    const onEnd = endsDestination ? () => destination.end() : leave;
    const onError = (error) => {
      leave();
      destination.removeListener('error', onError);
      this.passOnIfUnheard(error);
    };
    if (this.state.endEmitted) process.nextTick(onEnd);
    else subscriptions.once(source, 'end', onEnd);
    subscriptions.on(destination, 'unpipe', (from, claim) => {
      if (from !== source || claim?.hasUnpiped !== false) return;
      claim.hasUnpiped = true;
      this.cut();
    });
    subscriptions.on(source, 'data', (chunk) => {
      try {
        if (destination.write(chunk) === false) this.stall();
      } catch (error) {
        destination.destroy(error);
      }
    });
    subscriptions.first(destination, 'error', onError);
    subscriptions.once(destination, 'close', leave);
    subscriptions.once(destination, 'finish', leave);
  }

  stall() {
    const { source, destination, state } = this;
    if (!this.isCut) {
      if (state.pipes.includes(destination)) fullDestinations.add(state, destination);
      source.pause();
    }
    if (this.hasStalled) return;
    this.hasStalled = true;
    this.subscriptions.on(destination, 'drain', () => this.release());
  }

  release() {
    if (fullDestinations.remove(this.state, this.destination) && this.state.dataListening)
      this.source.resume();
  }

  cut() {
    this.subscriptions.cancel();
    this.isCut = true;
    // The 'drain' that the source waits for can no longer reach it.
    const awaitsDrain = this.hasStalled && this.state.awaitDrainWriters;
    if (awaitsDrain && (this.destination._writableState?.needDrain ?? true)) this.release();
  }

  /** The link's own listener must not count as having handled an error. */
  passOnIfUnheard(error) {
    const { destination } = this;
    if (destination.listenerCount?.('error') !== 0) return;
    const side = destination._writableState ?? destination._readableState;
    if (side && !side.errorEmitted) fail(destination, error);
    else destination.emit('error', error);
  }
}

export function pipe(source, destination, options) {
  const state = source._readableState;
  if (state.pipes.length === 1 && !state.multiAwaitDrain) fullDestinations.allowSeveral(state);
  state.pipes = [...state.pipes, destination];
  const link = new Link(source, destination);
  link.connect(options?.end !== false && !isStandardOutput(destination));
  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) link.stall();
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

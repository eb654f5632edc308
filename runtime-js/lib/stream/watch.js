// Decides when a Node stream of any make is over, from its events or, if those are in the past, from its state.

import { prematureClose } from './errors.js';
import {
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  isClientRequest,
  isClosed,
  isReadable,
  isWritable,
  readError,
  willEmitClose,
  writeError,
} from './status.js';
import { Subscriptions } from './subscriptions.js';

/**
 * @typedef {object} Side
 * @property {'readable' | 'writable'} name The property of the stream that says whether this side is open.
 * @property {boolean} exists
 * @property {boolean} isWanted The caller waits for this side.
 * @property {boolean | null} isDone
 */

/** @returns {Side} */
const sideOf = (name, exists, options, isDone) => ({
  name,
  exists,
  isWanted: options[name] ?? exists,
  isDone,
});

class Watch {
  constructor(stream, options, settle) {
    this.stream = stream;
    this.settle = settle;
    const output = sideOf('readable', hasReadableSide(stream), options, hasEnded(stream, true));
    const input = sideOf('writable', hasWritableSide(stream), options, hasFinished(stream, true));
    this.output = output;
    this.input = input;
    // With every side watched, waiting for 'close' means that the stream's resources are free as well.
    this.awaitsClose =
      output.exists === output.isWanted && input.exists === input.isWanted && willEmitClose(stream);
  }

  /** @param {Side} side @param {Side} other */
  complete(side, other) {
    side.isDone = true;
    // A stream that is destroyed by now is managed by hand, and may never emit 'close'.
    this.awaitsClose &&= !this.stream.destroyed;
    // An open side that nobody waits for would put 'close' off for ever.
    const isOver = other.isWanted
      ? other.isDone && !this.awaitsClose
      : !this.awaitsClose || this.stream[other.name];
    if (isOver) this.settle();
  }

  /** Whether the stream has stopped short of what the caller waits for. */
  isCutShort() {
    const { stream, input, output } = this;
    if (input.isWanted && !input.isDone && !hasFinished(stream, true)) return true;
    // A stream may give up its readable side on the way, by setting `readable` to false.
    const canBeRead =
      hasReadableSide(stream) && typeof stream.pause === 'function' && typeof stream.resume === 'function';
    return output.isWanted && !output.isDone && canBeRead && !hasEnded(stream, true);
  }

  /** The stream's own error comes before any other outcome. */
  conclude(hasClosed) {
    const error = writeError(this.stream) || readError(this.stream);
    if (error && error !== true) this.settle(error);
    else if (hasClosed && this.isCutShort()) this.settle(prematureClose());
    else this.settle();
  }

  /** Whether the events that would settle this watch, other than 'close', are all in the past. */
  cameTooLate() {
    const { stream, input, output, awaitsClose } = this;
    if (stream._writableState?.errorEmitted || stream._readableState?.errorEmitted) return !awaitsClose;
    if (stream._readableState && stream.req && stream.aborted) return true;
    // A side that is open, and that nobody waits for, would put 'close' off for ever.
    if (!output.isWanted && (!awaitsClose || isReadable(stream)) && !stream._writableState?.pendingcb) {
      if (input.isDone || isWritable(stream) === false) return true;
    }
    if (input.isWanted || (awaitsClose && !isWritable(stream))) return false;
    return Boolean(output.isDone) || isReadable(stream) === false;
  }
}

/** HTTP messages and the streams of early Node say in their own ways that they are written, or broken off. */
function listenInDialect(watch, subscriptions, onFinish, onClose) {
  const { stream } = watch;
  if (isClientRequest(stream)) {
    const onRequest = () => subscriptions.on(stream.req, 'finish', onFinish);
    subscriptions.on(stream, 'complete', onFinish);
    if (!watch.awaitsClose) subscriptions.on(stream, 'abort', onClose);
    if (stream.req) onRequest();
    else subscriptions.on(stream, 'request', onRequest);
  } else if (watch.input.isWanted && !stream._writableState) {
    for (const event of ['end', 'close'])
      subscriptions.on(stream, event, () => stream.writable || onFinish());
  }
  if (!watch.awaitsClose && typeof stream.aborted === 'boolean') subscriptions.on(stream, 'aborted', onClose);
}

/** Reports to `settle`, perhaps more than once, and returns a function that removes its listeners. */
export function watchNodeStream(stream, options, settle) {
  const watch = new Watch(stream, options, settle);
  const subscriptions = new Subscriptions();
  const onFinish = () => watch.complete(watch.input, watch.output);
  const onClose = () => watch.conclude(true);
  listenInDialect(watch, subscriptions, onFinish, onClose);
  subscriptions.on(stream, 'end', () => watch.complete(watch.output, watch.input));
  subscriptions.on(stream, 'finish', onFinish);
  if (options.error !== false) subscriptions.on(stream, 'error', settle);
  subscriptions.on(stream, 'close', onClose);
  if (isClosed(stream)) process.nextTick(onClose);
  else if (watch.cameTooLate()) process.nextTick(() => watch.conclude(false));
  return () => subscriptions.cancel();
}

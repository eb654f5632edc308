// The three ways in which a pipeline moves data from one stage to the next.

import { mergeErrors, prematureClose } from './errors.js';
import { finished } from './finished.js';
import { hasEnded } from './status.js';
import { Waiter } from './waiter.js';

/** Pipes one Node stream into another. Returns a function that stops watching the destination. */
export function joinStreams(source, destination, ends, closeSource, closeDestination, onError) {
  let isEnded = false;
  destination.on('close', () => {
    if (!isEnded) onError(prematureClose());
  });
  source.pipe(destination, { end: false });
  if (ends) {
    // Unlike `pipe`, a pipeline ends standard output too.
    const end = () => {
      isEnded = true;
      destination.end();
    };
    if (hasEnded(source)) process.nextTick(end);
    else source.once('end', end);
  } else {
    closeDestination();
  }
  finished(source, { readable: true, writable: false }, (error) => {
    const state = source._readableState;
    const endIsQueued = state?.ended && !state.errored && !state.errorEmitted;
    // Some streams emit 'close' while their last chunks are still queued.
    if (error?.code === 'ERR_STREAM_PREMATURE_CLOSE' && endIsQueued) {
      source.once('end', closeSource).once('error', closeSource);
    } else {
      closeSource(error);
    }
  });
  return finished(destination, { readable: false, writable: true }, closeDestination);
}

export async function pumpIntoStream(iterable, destination, ends, close) {
  const waiter = new Waiter(destination, 'drain', { readable: false });
  try {
    if (destination.writableNeedDrain) await waiter.nextOrFail();
    for await (const chunk of iterable) {
      if (!destination.write(chunk)) await waiter.nextOrFail();
    }
    if (ends) {
      destination.end();
      await waiter.nextOrFail();
    }
    close();
  } catch (error) {
    close(mergeErrors(waiter.failure, error));
  } finally {
    waiter.stop();
  }
}

export async function pumpIntoWeb(iterable, destination, ends, close) {
  const writer = destination.getWriter();
  try {
    for await (const chunk of iterable) {
      await writer.ready;
      // A failed write also rejects `ready` and `close`, which is where it is reported.
      writer.write(chunk).catch(() => {});
    }
    await writer.ready;
    if (ends) await writer.close();
    close();
  } catch (error) {
    writer.abort(error).then(() => close(error), close);
  }
}

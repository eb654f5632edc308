// `pipeTo` and `pipeThrough`.

import { load } from 'native:loader';
import { validateAbortSignal } from '../../internal/validators.js';
import { validateDictionary } from '../../internal/web-idl/arguments.js';
import { ReadLock } from './readable-core.js';
import { ignore, stateError } from './support.js';
import { writableCoreOf } from './writable.js';
import { WriteLock } from './writable-core.js';

class Pipe {
  result = Promise.withResolvers();
  #sink;
  #reader;
  #writer;
  #isStopping = false;
  /** Settles, and never rejects, when the last chunk that was read has been written. */
  #lastWrite = Promise.resolve();
  #abortSubscription;

  constructor(source, sink, { preventAbort, preventCancel, preventClose, signal }) {
    this.#sink = sink;
    this.#reader = new ReadLock(source);
    this.#writer = new WriteLock(sink);
    source.isDisturbed = true;

    const abortSink = (error) => (preventAbort ? undefined : sink.abort(error));
    const cancelSource = (error) => (preventCancel ? undefined : source.cancel(error));
    const onAbort = () => {
      const error = signal.reason;
      const tellBoth = () =>
        Promise.all([
          sink.state === 'writable' && abortSink(error),
          source.state === 'readable' && cancelSource(error),
        ]);
      this.#stop(tellBoth, { error });
    };
    const onSourceError = (error) => this.#stop(() => abortSink(error), { error });
    const onSinkError = (error) => this.#stop(() => cancelSource(error), { error });
    const onSourceClose = () => this.#stop(() => (preventClose ? undefined : this.#closeSink()));

    if (signal?.aborted) onAbort();
    else if (source.state === 'errored') onSourceError(source.storedError);
    else if (sink.state === 'errored') onSinkError(sink.storedError);
    else if (source.state === 'closed') onSourceClose();
    else if (sink.isClosing || sink.state === 'closed')
      onSinkError(stateError('Destination WritableStream is closed'));
    if (this.#isStopping) return;
    if (signal) this.#abortSubscription = load('events/helpers.js').addAbortListener(signal, onAbort);
    this.#reader.closed.promise.then(onSourceClose, onSourceError);
    this.#writer.closed.promise.catch(onSinkError);
    this.#awaitRoom();
  }

  #awaitRoom() {
    this.#writer.ready.promise.then(this.#readNext, ignore);
  }

  #readNext = () => {
    if (!this.#isStopping) this.#reader.read(this.#request);
  };

  #request = {
    chunk: (chunk) => {
      // The sink must never run inside the source's call of `enqueue`.
      this.#lastWrite = Promise.resolve().then(() => {
        const written = this.#sink.write(chunk).catch(ignore);
        this.#awaitRoom();
        return written;
      });
    },
    close: ignore,
    error: ignore,
  };

  #closeSink() {
    const sink = this.#sink;
    if (sink.isClosing || sink.state === 'closed') return undefined;
    return sink.state === 'errored' ? Promise.reject(sink.storedError) : sink.close();
  }

  /** Writes what was read, runs `action`, and frees both streams. */
  async #stop(action, failure) {
    if (this.#isStopping) return;
    this.#isStopping = true;
    if (this.#sink.state === 'writable' && !this.#sink.isClosing) {
      for (let awaited; awaited !== this.#lastWrite; ) {
        awaited = this.#lastWrite;
        await awaited;
      }
    }
    try {
      await action();
    } catch (error) {
      failure = { error };
    }
    this.#writer.release();
    this.#reader.release();
    this.#abortSubscription?.[Symbol.dispose]();
    if (failure) this.result.reject(failure.error);
    else this.result.resolve();
  }
}

/** Throws if the arguments are wrong, and otherwise returns the promise of the pipe's end. */
export function pipeTo(source, destination, options) {
  const sink = writableCoreOf(destination, 'transform.writable');
  validateDictionary(options ?? {}, 'options');
  const { preventAbort, preventCancel, preventClose, signal } = options ?? {};
  validateAbortSignal(signal);
  if (source.lock) throw stateError('The ReadableStream is locked');
  if (sink.lock) throw stateError('The WritableStream is locked');
  return new Pipe(source, sink, { preventAbort, preventCancel, preventClose, signal }).result.promise;
}

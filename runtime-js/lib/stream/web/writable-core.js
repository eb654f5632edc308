// The state of a writable web stream, and of the lock that a writer holds on it.

import { afterStart, callHook, Fifo, Outcome, SizedQueue, stateError } from './support.js';

export class WritableCore {
  /** @type {'writable' | 'erroring' | 'errored' | 'closed'} */
  state = 'writable';
  storedError;
  /** @type {WriteLock | null} */
  lock = null;
  closure = new Outcome();
  /** Set by the controller once the sink has asked for its signal. */
  abortController;
  /** `{ reason }` once `abort` has been called. */
  aborted;
  hasBackpressure = false;

  #sink;
  #strategy;
  #controller;
  #isStarted = false;
  /** The sink is busy with a write, or with closing. */
  #isBusy = false;
  /** The chunk being written stays first in the queue until the sink is done with it. */
  #queue = new SizedQueue();
  /** The promises of the queued chunks. */
  #writes = new Fifo();
  #closeRequest = null;
  #abortRequest = null;

  /** @param {{ start?: Function, write?: Function, close?: Function, abort?: Function }} sink */
  constructor(facade, sink, strategy) {
    this.facade = facade;
    this.#sink = sink;
    this.#strategy = strategy;
  }

  start(controller) {
    this.#controller = controller;
    this.#updateBackpressure();
    const onStarted = () => {
      this.#isStarted = true;
      this.#advance();
    };
    afterStart(this.#sink.start?.(controller), onStarted, (error) => {
      this.#isStarted = true;
      this.#onSinkFailure(error);
    });
  }

  get isClosing() {
    return this.#closeRequest !== null;
  }

  get desiredSize() {
    if (this.state === 'writable') return this.#strategy.highWaterMark - this.#queue.totalSize;
    return this.state === 'closed' ? 0 : null;
  }

  #updateBackpressure() {
    if (this.isClosing || this.state !== 'writable') return;
    const isFull = this.desiredSize <= 0;
    if (this.lock && isFull !== this.hasBackpressure) {
      if (isFull) this.lock.ready = new Outcome();
      else this.lock.ready.resolve();
    }
    this.hasBackpressure = isFull;
  }

  #measure(chunk) {
    const { size } = this.#strategy;
    try {
      return this.#sink ? size(chunk) : 1;
    } catch (error) {
      this.fail(error);
      return 1;
    }
  }

  write(chunk) {
    const { lock } = this;
    const size = this.#measure(chunk);
    if (lock !== this.lock) return Promise.reject(stateError('Mismatched WritableStreams'));
    if (this.state !== 'errored' && (this.isClosing || this.state === 'closed')) {
      return Promise.reject(stateError('WritableStream is closed'));
    }
    if (this.state !== 'writable') return Promise.reject(this.storedError);
    const request = Promise.withResolvers();
    this.#writes.push(request);
    try {
      this.#queue.add(chunk, size);
    } catch (error) {
      this.fail(error);
      return request.promise;
    }
    this.#updateBackpressure();
    this.#advance();
    return request.promise;
  }

  close() {
    if (this.isClosing) return Promise.reject(stateError('Failure to close WritableStream'));
    if (this.state === 'closed' || this.state === 'errored')
      return Promise.reject(stateError('WritableStream is closed'));
    const request = Promise.withResolvers();
    this.#closeRequest = request;
    if (this.state === 'writable') this.lock?.ready.resolve();
    this.#advance();
    return request.promise;
  }

  abort(reason) {
    const isOver = () => this.state === 'closed' || this.state === 'errored';
    if (isOver()) return Promise.resolve();
    this.aborted ??= { reason };
    this.abortController?.abort(reason);
    // A listener of the signal may have changed everything.
    if (isOver()) return Promise.resolve();
    if (this.#abortRequest) return this.#abortRequest.promise;
    const request = { ...Promise.withResolvers(), reason, isLate: this.state === 'erroring' };
    this.#abortRequest = request;
    this.fail(reason);
    return request.promise;
  }

  /** Starts to fail the stream. That completes when the sink is idle. */
  fail(reason) {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.storedError = reason;
    if (this.lock) this.lock.ready = this.lock.ready.replaceWithFailure(() => reason);
    this.#advance();
  }

  #onSinkFailure(error) {
    if (this.state === 'writable') this.fail(error);
    else this.#completeFailure();
  }

  #advance() {
    if (!this.#isStarted || this.#isBusy) return;
    if (this.state === 'erroring') this.#completeFailure();
    else if (this.state !== 'writable') return;
    else if (this.#queue.length > 0) this.#writeFirst();
    else if (this.isClosing) this.#closeSink();
  }

  #writeFirst() {
    this.#isBusy = true;
    const onWritten = () => {
      this.#isBusy = false;
      this.#writes.shift().resolve();
      this.#queue.remove();
      this.#updateBackpressure();
      this.#advance();
    };
    callHook(this.#sink.write, this.#queue.first.chunk, this.#controller).then(onWritten, (error) => {
      this.#isBusy = false;
      this.#writes.shift().reject(error);
      this.#onSinkFailure(error);
    });
  }

  #closeSink() {
    this.#isBusy = true;
    const conclude = (outcome, value) => {
      this.#isBusy = false;
      this.#closeRequest[outcome](value);
      this.#abortRequest?.[outcome](value);
      this.#closeRequest = null;
      this.#abortRequest = null;
    };
    const onClosed = () => {
      conclude('resolve');
      this.state = 'closed';
      this.storedError = undefined;
      this.lock?.closed.resolve();
      this.closure.resolve();
    };
    callHook(this.#sink.close).then(onClosed, (error) => {
      conclude('reject', error);
      this.#onSinkFailure(error);
    });
    this.#sink = null;
  }

  #completeFailure() {
    const error = this.storedError;
    const abortHook = this.#sink?.abort;
    const request = this.#abortRequest;
    this.state = 'errored';
    this.#queue = new SizedQueue();
    this.#sink = null;
    this.#abortRequest = null;
    for (const write of this.#writes.takeAll()) write.reject(error);
    const announce = () => {
      this.#closeRequest?.reject(error);
      this.#closeRequest = null;
      this.closure.reject(error);
      this.lock?.closed.reject(error);
    };
    if (!request || request.isLate) {
      request?.reject(error);
      return announce();
    }
    const settleWith = (settle) => (reason) => {
      settle(reason);
      announce();
    };
    callHook(abortHook, request.reason).then(
      settleWith(() => request.resolve()),
      settleWith(request.reject),
    );
  }
}

export class WriteLock {
  ready = new Outcome();
  closed = new Outcome();

  constructor(stream) {
    if (stream.lock !== null) throw stateError('WritableStream is locked');
    /** `null` once the lock is released. */
    this.stream = stream;
    stream.lock = this;
    const { state, storedError } = stream;
    if (state === 'erroring' || state === 'errored') this.ready.reject(storedError);
    else if (state === 'closed' || stream.isClosing || !stream.hasBackpressure) this.ready.resolve();
    if (state === 'errored') this.closed.reject(storedError);
    if (state === 'closed') this.closed.resolve();
  }

  release() {
    if (this.stream === null) return;
    let error;
    const released = () => {
      error ??= stateError('Writer has been released');
      return error;
    };
    this.ready = this.ready.replaceWithFailure(released);
    this.closed = this.closed.replaceWithFailure(released);
    this.stream.lock = null;
    this.stream = null;
  }
}

// The state of a readable web stream, and of the lock that a reader holds on it.
//
// A read is a request with three methods, `chunk(value)`, `close(value)` and `error(reason)`, so that
// pipes and tees read without a promise for each chunk.

import { afterStart, callHook, Fifo, ignore, Outcome, stateError } from './support.js';

export class ReadableCore {
  /** @type {'readable' | 'closed' | 'errored'} */
  state = 'readable';
  storedError;
  isDisturbed = false;
  /** @type {ReadLock | null} */
  lock = null;
  /** @type {Feed} */
  feed;
  closure = new Outcome();

  constructor(facade) {
    this.facade = facade;
  }

  get waitingReads() {
    return this.lock === null ? 0 : this.lock.requests.length;
  }

  close() {
    this.state = 'closed';
    this.closure.resolve();
    if (this.lock === null) return;
    this.lock.closed.resolve();
    // Reads into the reader's own buffer end when the source hands that buffer back.
    if (!this.lock.isByob) for (const request of this.lock.requests.takeAll()) request.close();
  }

  fail(reason) {
    this.state = 'errored';
    this.storedError = reason;
    this.closure.reject(reason);
    if (this.lock === null) return;
    this.lock.closed.reject(reason);
    for (const request of this.lock.requests.takeAll()) request.error(reason);
  }

  cancel(reason) {
    this.isDisturbed = true;
    if (this.state === 'closed') return Promise.resolve();
    if (this.state === 'errored') return Promise.reject(this.storedError);
    this.close();
    for (const request of this.lock?.requests.takeAll() ?? []) request.close();
    return this.feed.cancel(reason).then(ignore);
  }
}

export class ReadLock {
  requests = new Fifo();
  closed = new Outcome();

  constructor(stream, isByob = false) {
    if (stream.lock !== null) throw stateError('ReadableStream is locked');
    /** `null` once the lock is released. */
    this.stream = stream;
    this.isByob = isByob;
    stream.lock = this;
    if (stream.state === 'closed') this.closed.resolve();
    if (stream.state === 'errored') this.closed.reject(stream.storedError);
  }

  read(request) {
    const { stream } = this;
    stream.isDisturbed = true;
    if (stream.state === 'readable') stream.feed.serve(request);
    else if (stream.state === 'closed') request.close();
    else request.error(stream.storedError);
  }

  readInto(view, minimum, request) {
    const { stream } = this;
    stream.isDisturbed = true;
    if (stream.state === 'errored') request.error(stream.storedError);
    else stream.feed.serveInto(view, minimum, request);
  }

  release() {
    const { stream } = this;
    if (stream === null) return;
    this.closed = this.closed.replaceWithFailure(() => stateError('Reader released'));
    stream.feed.onRelease();
    stream.lock = null;
    this.stream = null;
    for (const request of this.requests.takeAll()) request.error(stateError('Releasing reader'));
  }
}

/** The inside of a controller: it holds the queue, and decides when the source is pulled. */
export class Feed {
  /** Declared, so that assigning it meets no accessor that a script has put on `Object.prototype`. */
  highWaterMark;

  isClosing = false;
  #isStarted = false;
  #isPulling = false;
  #pullsAgain = false;

  /** @param {{ start?: Function, pull?: Function, cancel?: Function }} source */
  constructor(stream, source, highWaterMark) {
    this.stream = stream;
    this.source = source;
    this.highWaterMark = highWaterMark;
    stream.feed = this;
    this.resetQueue();
  }

  /** @param {object} [controller] What the source's hooks are given. */
  start(controller) {
    this.controller = controller;
    const onStarted = () => {
      this.#isStarted = true;
      this.pullIfNeeded();
    };
    afterStart(this.source.start?.(controller), onStarted, (error) => this.fail(error));
  }

  get isOpen() {
    return !this.isClosing && this.stream.state === 'readable';
  }

  get desiredSize() {
    if (this.stream.state === 'readable') return this.highWaterMark - this.queue.totalSize;
    return this.stream.state === 'closed' ? 0 : null;
  }

  get wantsChunks() {
    return this.#isStarted && this.isOpen && (this.stream.waitingReads > 0 || this.desiredSize > 0);
  }

  pullIfNeeded() {
    if (!this.source?.pull || !this.wantsChunks) return;
    this.#pullsAgain = this.#isPulling;
    if (this.#isPulling) return;
    this.#isPulling = true;
    const onPulled = () => {
      this.#isPulling = false;
      if (this.#pullsAgain) this.pullIfNeeded();
    };
    callHook(this.source.pull, this.controller).then(onPulled, (error) => this.fail(error));
  }

  /** Closes the stream once its queue is empty. */
  close() {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (this.queue.length === 0) this.afterDequeue();
  }

  afterDequeue() {
    if (!this.isClosing || this.queue.length > 0) return this.pullIfNeeded();
    this.source = null;
    this.stream.close();
  }

  fail(reason) {
    if (this.stream.state !== 'readable') return;
    this.resetQueue();
    this.source = null;
    this.stream.fail(reason);
  }

  cancel(reason) {
    this.resetQueue();
    const cancelled = callHook(this.source?.cancel, reason);
    this.source = null;
    return cancelled;
  }

  onRelease() {}
}

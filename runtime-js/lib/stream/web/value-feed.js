// The controller of an ordinary readable web stream, whose chunks are any values.

import { illegalConstructor } from '../../internal/errors.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { createSlot } from '../../internal/web-idl/slot.js';
import { Feed } from './readable-core.js';
import { SizedQueue, stateError } from './support.js';

const slot = createSlot('ReadableStreamDefaultController');

export class ValueFeed extends Feed {
  constructor(stream, source, { highWaterMark, size }) {
    super(stream, source, highWaterMark);
    this.measure = size;
  }

  start() {
    super.start(slot.attach(Object.create(ReadableStreamDefaultController.prototype), this));
  }

  resetQueue() {
    this.queue = new SizedQueue();
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    if (this.stream.waitingReads > 0) {
      this.stream.lock.requests.shift().chunk(chunk);
    } else {
      const { measure } = this;
      try {
        this.queue.add(chunk, measure(chunk));
      } catch (error) {
        this.fail(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }

  serve(request) {
    if (this.queue.length === 0) {
      this.stream.lock.requests.push(request);
      this.pullIfNeeded();
      return;
    }
    const chunk = this.queue.remove();
    this.afterDequeue();
    request.chunk(chunk);
  }
}

function openFeed(controller) {
  const feed = slot.of(controller);
  if (!feed.isOpen) throw stateError('Controller is already closed');
  return feed;
}

export class ReadableStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get desiredSize() {
    return slot.of(this).desiredSize;
  }

  close() {
    openFeed(this).close();
  }

  enqueue(chunk = undefined) {
    openFeed(this).enqueue(chunk);
  }

  error(reason = undefined) {
    slot.of(this).fail(reason);
  }
}
defineInterface(ReadableStreamDefaultController, () => ({}));

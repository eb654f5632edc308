// The inside of a byte stream's controller, which can fill buffers that readers bring.

import { invalidArgValue } from '../../internal/errors.js';
import { createByobRequest, createByteController } from './byte-controller.js';
import { Feed } from './readable-core.js';
import { Fifo, stateError } from './support.js';

const typedArrayName = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Uint8Array.prototype),
  Symbol.toStringTag,
).get;

/** Takes the memory away from whoever holds `buffer`. */
const seize = (buffer) => buffer.transferToFixedLength();

/** A buffer that a read waits to have filled. */
class Target {
  filled = 0;

  /** @param {'byob' | 'default' | null} owner The kind of reader that waits. It is `null` once that has gone. */
  constructor(view, minimum, owner) {
    this.View = globalThis[typedArrayName.call(view)] ?? DataView;
    this.elementSize = this.View.BYTES_PER_ELEMENT ?? 1;
    this.offset = view.byteOffset;
    this.size = view.byteLength;
    this.minimumBytes = minimum * this.elementSize;
    this.owner = owner;
    this.buffer = seize(view.buffer);
  }

  get hasPartialElement() {
    return this.filled % this.elementSize !== 0;
  }

  emptyPart() {
    return new Uint8Array(this.buffer, this.offset + this.filled, this.size - this.filled);
  }

  copyOfLast(count) {
    return new Uint8Array(this.buffer, this.offset + this.filled - count, count).slice();
  }

  result() {
    return new this.View(seize(this.buffer), this.offset, this.filled / this.elementSize);
  }
}

export class ByteFeed extends Feed {
  /** The request that the source was shown for the first target, if it asked. */
  #shownRequest = null;

  constructor(stream, source, highWaterMark, autoAllocateSize) {
    super(stream, source, highWaterMark);
    this.autoAllocateSize = autoAllocateSize;
  }

  start() {
    super.start(createByteController(this));
  }

  resetQueue() {
    /** Uint8Arrays. */
    this.queue = Object.assign(new Fifo(), { totalSize: 0 });
    this.targets = new Fifo();
  }

  get byobRequest() {
    if (this.targets.length === 0) return null;
    this.#shownRequest ??= createByobRequest(this, this.targets.first.emptyPart());
    return this.#shownRequest.facade;
  }

  #withdrawRequest() {
    if (this.#shownRequest) this.#shownRequest.view = null;
    this.#shownRequest = null;
  }

  #store(bytes) {
    if (bytes.length === 0) return;
    this.queue.push({ bytes });
    this.queue.totalSize += bytes.length;
  }

  /** Moves queued bytes into `target`. Returns whether it now holds enough to be handed over. */
  #fill(target) {
    const reachable = Math.min(target.size, target.filled + this.queue.totalSize);
    const whole = reachable - (reachable % target.elementSize);
    const isEnough = whole >= target.minimumBytes;
    const goal = isEnough ? whole : reachable;
    while (target.filled < goal) {
      const entry = this.queue.first;
      const count = Math.min(entry.bytes.length, goal - target.filled);
      target.emptyPart().set(entry.bytes.subarray(0, count));
      if (count === entry.bytes.length) this.queue.shift();
      else entry.bytes = entry.bytes.subarray(count);
      this.queue.totalSize -= count;
      target.filled += count;
    }
    return isEnough;
  }

  /** Every target is filled before any is handed over, since a read's reaction may re-enter. */
  #completeTargets(completed = []) {
    while (this.targets.length > 0 && this.queue.length > 0 && this.#fill(this.targets.first)) {
      completed.push(this.targets.shift());
    }
    const requests = completed.map(() => this.stream.lock.requests.shift());
    for (const [index, target] of completed.entries()) requests[index].chunk(target.result());
  }

  #serveFromQueue(request) {
    const { bytes } = this.queue.shift();
    this.queue.totalSize -= bytes.length;
    this.afterDequeue();
    request.chunk(bytes);
  }

  /** Hands queued bytes to whichever kind of reader waits. */
  #distribute() {
    if (this.stream.lock?.isByob) return this.#completeTargets();
    while (this.stream.waitingReads > 0 && this.queue.length > 0) {
      // The buffer that was allocated for this read is not needed after all.
      if (this.targets.length > 0) this.targets.shift();
      this.#serveFromQueue(this.stream.lock.requests.shift());
    }
  }

  /** What a reader that has gone was given is kept for the next. */
  #salvageOrphan() {
    const target = this.targets.shift();
    this.#store(target.copyOfLast(target.filled));
  }

  enqueue(view) {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = view;
    const target = this.targets.first;
    if (target?.buffer.detached) throw stateError('Destination ArrayBuffer is detached');
    const bytes = new Uint8Array(seize(view.buffer), byteOffset, byteLength);
    if (target) {
      this.#withdrawRequest();
      target.buffer = seize(target.buffer);
      if (target.owner === null) this.#salvageOrphan();
    }
    this.#store(bytes);
    this.#distribute();
    this.pullIfNeeded();
  }

  #failIfElementIsCut(target) {
    if (!target?.hasPartialElement) return undefined;
    const error = stateError('Partial read');
    this.fail(error);
    return error;
  }

  close() {
    const error = this.isOpen && this.queue.length === 0 && this.#failIfElementIsCut(this.targets.first);
    if (error) throw error;
    super.close();
  }

  fail(reason) {
    this.#withdrawRequest();
    super.fail(reason);
  }

  cancel(reason) {
    this.#withdrawRequest();
    return super.cancel(reason);
  }

  serve(request) {
    if (this.queue.length > 0) return this.#serveFromQueue(request);
    try {
      if (this.autoAllocateSize)
        this.targets.push(new Target(new Uint8Array(this.autoAllocateSize), 1, 'default'));
    } catch (error) {
      return request.error(error);
    }
    this.stream.lock.requests.push(request);
    this.pullIfNeeded();
  }

  serveInto(view, minimum, request) {
    let target;
    try {
      target = new Target(view, minimum, 'byob');
    } catch (error) {
      return request.error(error);
    }
    const isFirst = this.targets.length === 0;
    if (isFirst && this.stream.state === 'closed') return request.close(target.result());
    if (isFirst && this.queue.length > 0) {
      if (this.#fill(target)) {
        this.afterDequeue();
        return request.chunk(target.result());
      }
      if (this.isClosing) {
        this.fail(stateError('ReadableStream closed'));
        return request.error(this.stream.storedError);
      }
    }
    this.targets.push(target);
    this.stream.lock.requests.push(request);
    if (isFirst) this.pullIfNeeded();
  }

  /** The source has written `count` bytes into the first target, whose memory is now `buffer`. */
  respond(count, buffer = this.targets.first.buffer) {
    const target = this.targets.first;
    if ((this.stream.state === 'closed') !== (count === 0)) throw invalidArgValue('bytesWritten', count);
    if (target.filled + count > target.size)
      throw invalidArgValue('bytesWritten', count, 'is invalid', RangeError);
    target.buffer = seize(buffer);
    this.#withdrawRequest();
    target.filled += count;
    if (this.stream.state === 'closed') return this.#returnTargets();
    if (target.owner === null) {
      this.#salvageOrphan();
      this.#distribute();
    } else if (target.filled >= target.minimumBytes) {
      const excess = target.filled % target.elementSize;
      this.#store(target.copyOfLast(excess));
      target.filled -= excess;
      this.#completeTargets([this.targets.shift()]);
    }
    this.pullIfNeeded();
  }

  respondWithView(view) {
    const target = this.targets.first;
    const fits =
      view.byteOffset === target.offset + target.filled &&
      (target.buffer.detached || view.buffer.byteLength === target.buffer.byteLength);
    if (!fits) throw invalidArgValue('view', view, 'is invalid', RangeError);
    this.respond(view.byteLength, view.buffer);
  }

  /** Ends the reads of a closed stream, and gives each its buffer back. */
  #returnTargets() {
    const targets = this.targets.takeAll().filter(({ owner }) => owner === 'byob');
    const requests = this.stream.lock?.requests.takeAll() ?? [];
    for (const [index, request] of requests.entries()) request.close(targets[index].result());
  }

  onRelease() {
    // The source may be writing into the first target, so that one stays.
    const [first] = this.targets.takeAll();
    if (!first) return;
    first.owner = null;
    this.targets.push(first);
  }
}

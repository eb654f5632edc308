// `ReadableStream.prototype.tee`.

import { createByteStream, createValueStream } from './readable.js';
import { ReadLock } from './readable-core.js';

const copyOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice();

class Tee {
  #source;
  #lock;
  #isBytes;
  #isReading = false;
  /** The branch that asked for more while a read was under way. */
  #next = null;
  /** The reasons of the branches that have cancelled, by their feeds. */
  #reasons = new Map();
  #cancelled = Promise.withResolvers();

  constructor(source) {
    this.#source = source;
    this.#isBytes = Boolean(source.feed.serveInto);
    this.#lock = new ReadLock(source);
    this.branches = [0, 1].map(() => {
      const hooks = { pull: () => this.#pull(feed), cancel: (reason) => this.#cancel(feed, reason) };
      const feed = this.#isBytes ? createByteStream(hooks) : createValueStream(hooks);
      feed.start();
      return feed;
    });
    source.closure.promise.catch((error) => {
      for (const branch of this.branches) branch.fail(error);
      this.#settleCancel();
    });
  }

  #settleCancel() {
    if (this.#reasons.size < 2) this.#cancelled.resolve();
  }

  #cancel(branch, reason) {
    this.#reasons.set(branch, reason);
    if (this.#reasons.size === 2) {
      this.#cancelled.resolve(this.#source.cancel(this.branches.map((each) => this.#reasons.get(each))));
    }
    return this.#cancelled.promise;
  }

  #pull(branch) {
    if (this.#isReading) {
      this.#next ??= branch;
      return;
    }
    this.#isReading = true;
    // A buffer that a branch's reader brought goes all the way to the source.
    const view = branch.byobRequest?.view;
    if (this.#lock.isByob !== Boolean(view)) {
      this.#lock.release();
      this.#lock = new ReadLock(this.#source, Boolean(view));
    }
    const owner = view ? branch : null;
    const request = {
      // The wait lets a failure of the source overtake a chunk that was read at once.
      chunk: (chunk) => queueMicrotask(() => this.#share(chunk, owner)),
      close: (rest) => this.#close(rest, owner),
      error: () => {
        this.#isReading = false;
      },
    };
    if (view) this.#lock.readInto(view, 1, request);
    else this.#lock.read(request);
  }

  #share(chunk, owner) {
    this.#next = null;
    const keeper = owner ?? this.branches[0];
    const shares = this.branches.map((branch) =>
      this.#isBytes && branch !== keeper ? copyOf(chunk) : chunk,
    );
    for (const [index, branch] of this.branches.entries()) {
      if (branch !== owner) branch.enqueue(shares[index]);
      else if (branch.isOpen) branch.respondWithView(chunk);
    }
    this.#isReading = false;
    if (this.#next) this.#pull(this.#next);
  }

  #close(rest, owner) {
    this.#isReading = false;
    for (const branch of this.branches) {
      branch.close();
      if (!branch.targets?.length || branch.stream.state !== 'closed') continue;
      if (branch !== owner) branch.respond(0);
      else if (rest) branch.respondWithView(rest);
    }
    this.#settleCancel();
  }
}

export const tee = (source) => new Tee(source).branches.map((feed) => feed.stream.facade);

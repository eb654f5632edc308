// Lets an async function sleep until a stream emits an event, or is over.

import { finished } from './finished.js';

export class Waiter {
  isOver = false;
  /** Why the stream is over, if it failed. */
  failure;
  /** Settles the promise that the function sleeps on. */
  #wake;

  /** @param {{ readable?: boolean, writable?: boolean }} sides As `finished` takes them. */
  constructor(stream, event, sides) {
    const wake = () => this.#wake?.();
    stream.on(event, wake);
    const unwatch = finished(stream, sides, (error) => {
      this.isOver = true;
      this.failure = error;
      wake();
    });
    this.stop = () => {
      stream.off(event, wake);
      unwatch();
    };
  }

  #park = (resolve) => {
    this.#wake = resolve;
  };

  next() {
    return new Promise(this.#park);
  }

  /** Like `next`, and rejects if the stream has failed by then. */
  nextOrFail() {
    return new Promise((resolve, reject) => {
      this.#wake = () => (this.failure ? reject(this.failure) : resolve());
      if (this.failure) this.#wake();
    });
  }
}

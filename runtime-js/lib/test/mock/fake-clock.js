// Time that moves only when it is told to, and the timers and `Date` that follow it.

import { MAX_TIMEOUT } from '../clock.js';

class Timeout {
  #clock;

  constructor(clock, id, delay, callback, repeats) {
    this.#clock = clock;
    Object.assign(this, { id, delay, callback, repeats, dueAt: 0 });
  }

  hasRef() {
    return true;
  }
  ref() {
    return this;
  }
  unref() {
    return this;
  }

  refresh() {
    this.#clock.schedule(this);
    return this;
  }

  close() {
    this.#clock.cancel(this);
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }
  [Symbol.toPrimitive]() {
    return this.id;
  }
}

/** Sorts before any timer that is due at the same time. */
const IMMEDIATE = -1;

export class FakeClock {
  /** The latest is first, so that the next one comes off the end. */
  #queue = [];
  #lastId = 0;

  constructor(now) {
    this.now = now;
  }

  #start(delay, callback, args, repeats) {
    return this.schedule(new Timeout(this, ++this.#lastId, delay, () => callback(...args), repeats));
  }

  startTimer(callback, delay, args, repeats) {
    return this.#start(delay >= 0 && delay <= MAX_TIMEOUT ? Number(delay) : 1, callback, args, repeats);
  }

  startImmediate(callback, args) {
    return this.#start(IMMEDIATE, callback, args, false);
  }

  schedule(timer) {
    if (timer.dueAt !== 0) this.cancel(timer);
    timer.dueAt = this.now + (timer.repeats ? Math.max(timer.delay, 1) : timer.delay);
    const later = this.#queue.findLastIndex(
      ({ dueAt, id }) => dueAt > timer.dueAt || (dueAt === timer.dueAt && id > timer.id),
    );
    this.#queue.splice(later + 1, 0, timer);
    return timer;
  }

  /** Takes a timer or its number. */
  cancel(timer) {
    const index = this.#queue.findLastIndex(({ id }) => id === (timer?.id ?? timer));
    if (index !== -1) this.#queue.splice(index, 1);
  }

  advance(milliseconds) {
    this.now += milliseconds;
    while (this.#queue.at(-1)?.dueAt <= this.now) {
      const timer = this.#queue.pop();
      if (timer.repeats) this.#repeat(timer);
      timer.callback();
    }
  }

  /** From when it was due, so that one long step fires it as often as many short ones. */
  #repeat(timer) {
    const { now } = this;
    this.now = timer.dueAt;
    this.schedule(timer);
    this.now = now;
  }

  advanceToLast() {
    if (this.#queue.length > 0) this.advance(Math.max(this.#queue[0].dueAt - this.now, 0));
  }

  createDate(RealDate) {
    const now = () => this.now;
    const overrides = { __proto__: null, now, isMock: true, toString: () => RealDate.toString() };
    return new Proxy(RealDate, {
      apply: () => new RealDate(now()).toString(),
      construct: (_, args, newTarget) =>
        Reflect.construct(RealDate, args.length === 0 ? [now()] : args, newTarget),
      get: (_, key) => (key in overrides ? overrides[key] : RealDate[key]),
    });
  }
}

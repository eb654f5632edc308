// `mock.timers`: puts a fake clock behind the timer functions and `Date`.

import { addAbortListener } from '../../events/helpers.js';
import { abortError, invalidArgValue, invalidState } from '../../internal/errors.js';
import {
  validateAbortSignal,
  validateArray,
  validateNumber,
  validateString,
} from '../../internal/validators.js';
import timers from '../../timers/index.js';
import promises from '../../timers/promises/index.js';
import { FakeClock } from './fake-clock.js';

/** Resolves when the timer that `start` makes fires. */
async function timerPromise(start, value, { signal } = {}) {
  validateAbortSignal(signal);
  if (signal?.aborted) throw abortError(signal);
  const { promise, resolve, reject } = Promise.withResolvers();
  const timer = start(resolve);
  const subscription = signal && addAbortListener(signal, () => reject(abortError(signal)));
  try {
    await promise;
    return value;
  } finally {
    timer.close();
    subscription?.[Symbol.dispose]();
  }
}

async function* intervalValues(clock, delay, value, { signal } = {}) {
  validateAbortSignal(signal);
  let owed = 0;
  let wake;
  const onTick = () => {
    owed++;
    wake?.();
  };
  const timer = clock.startTimer(onTick, delay, [], true);
  const subscription = signal && addAbortListener(signal, () => wake?.());
  try {
    while (!signal?.aborted) {
      if (owed > 0) {
        owed--;
        yield value;
        continue;
      }
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
    throw abortError(signal);
  } finally {
    timer.close();
    subscription?.[Symbol.dispose]();
  }
}

const everywhere = (functions) => [
  [globalThis, functions],
  [timers, functions],
];
const sleep = (clock, delay, value, options) =>
  timerPromise((fire) => clock.startTimer(fire, delay, [], false), value, options);

/** For each API that can be mocked: the objects to change, each with its replacements. */
const REPLACEMENTS = {
  __proto__: null,
  setTimeout: (clock) => [
    ...everywhere({
      setTimeout: (callback, delay = 0, ...args) => clock.startTimer(callback, delay, args, false),
      clearTimeout: (timer) => clock.cancel(timer),
    }),
    [promises, { setTimeout: (delay, value, options) => sleep(clock, delay ?? 0, value, options) }],
  ],
  setInterval: (clock) => [
    ...everywhere({
      setInterval: (callback, delay, ...args) => clock.startTimer(callback, delay, args, true),
      clearInterval: (timer) => clock.cancel(timer),
    }),
    [promises, { setInterval: (delay, value, options) => intervalValues(clock, delay, value, options) }],
  ],
  setImmediate: (clock) => [
    ...everywhere({
      setImmediate: (callback, ...args) => clock.startImmediate(callback, args),
      clearImmediate: (timer) => clock.cancel(timer),
    }),
    [
      promises,
      {
        setImmediate: (value, options) =>
          timerPromise((fire) => clock.startImmediate(fire, []), value, options),
      },
    ],
  ],
  Date: (clock) => [[globalThis, { Date: clock.createDate(Date) }]],
  'scheduler.wait': (clock) => [
    [promises.scheduler, { wait: (delay, options) => sleep(clock, delay, undefined, options) }],
  ],
};

function validateTime(time, name) {
  validateNumber(time, name);
  if (!(time >= 0)) throw invalidArgValue(name, time, 'must be a positive integer');
}

export class MockTimers {
  #clock;
  #originals = [];

  get #enabledClock() {
    if (this.#clock === undefined)
      throw invalidState('You should enable MockTimers first by calling the .enable function');
    return this.#clock;
  }

  enable({ apis = Object.keys(REPLACEMENTS), now = 0 } = {}) {
    if (this.#clock !== undefined) throw invalidState('MockTimers is already enabled!');
    const start = now instanceof Date ? now.getTime() : now;
    validateTime(start, 'initialTime');
    validateArray(apis, 'options.apis');
    for (const api of apis) {
      validateString(api, 'options.apis');
      if (!(api in REPLACEMENTS))
        throw invalidArgValue('options.apis', api, `option ${api} is not supported`);
    }
    if (apis.includes('Date') && Date.isMock) throw invalidState('Date is already being mocked!');
    this.#clock = new FakeClock(start);
    for (const [target, replacements] of apis.flatMap((api) => REPLACEMENTS[api](this.#clock))) {
      for (const name of Object.keys(replacements)) {
        this.#originals.unshift([target, name, Object.getOwnPropertyDescriptor(target, name)]);
      }
      Object.assign(target, replacements);
    }
  }

  tick(milliseconds = 1) {
    const clock = this.#enabledClock;
    validateTime(milliseconds, 'time');
    clock.advance(milliseconds);
  }

  runAll() {
    this.#enabledClock.advanceToLast();
  }

  setTime(time = 0) {
    validateTime(time, 'time');
    this.#enabledClock.now = time;
  }

  reset() {
    for (const [target, name, descriptor] of this.#originals.splice(0)) {
      if (descriptor) Object.defineProperty(target, name, descriptor);
      else delete target[name];
    }
    this.#clock = undefined;
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

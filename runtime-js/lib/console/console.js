// The `Console` class.

import { load } from 'native:loader';
import { activeChannels } from '../diagnostics_channel/active.js';
import { Output, STDERR, STDOUT } from './output.js';

export const OUTPUT = Symbol('output');

function durationText(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3);
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes === 0) return `${seconds}s`;
  if (minutes < 60) return `${minutes}:${seconds.padStart(6, '0')} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${seconds.padStart(6, '0')} (h:mm:ss.mmm)`;
}

function reportTime(console, label, method, values) {
  const start = console[OUTPUT].timers.get(label);
  if (start === undefined) process.emitWarning(`No such label '${label}' for console.${method}()`);
  else console.log('%s: %s', label, durationText(Number(process.hrtime.bigint() - start) / 1e6), ...values);
}

function print(console, fd, channel, values) {
  if (activeChannels.size > 0) activeChannels.get(channel)?.publish(values);
  const output = console[OUTPUT];
  output.writeLine(fd, output.format(fd, values));
}

export const methods = {
  log(...values) {
    print(this, STDOUT, 'console.log', values);
  },
  info(...values) {
    print(this, STDOUT, 'console.info', values);
  },
  debug(...values) {
    print(this, STDOUT, 'console.debug', values);
  },
  warn(...values) {
    print(this, STDERR, 'console.warn', values);
  },
  error(...values) {
    print(this, STDERR, 'console.error', values);
  },
  dirxml(...values) {
    print(this, STDOUT, 'console.log', values);
  },

  dir(value, options) {
    const { inspect } = load('util/inspect/index.js');
    this[OUTPUT].writeLine(
      STDOUT,
      inspect(value, { customInspect: false, ...this[OUTPUT].optionsFor(STDOUT), ...options }),
    );
  },

  time(label = 'default') {
    const { timers } = this[OUTPUT];
    if (timers.has(`${label}`)) process.emitWarning(`Label '${label}' already exists for console.time()`);
    else timers.set(`${label}`, process.hrtime.bigint());
  },
  timeEnd(label = 'default') {
    reportTime(this, `${label}`, 'timeEnd', []);
    this[OUTPUT].timers.delete(`${label}`);
  },
  timeLog(label = 'default', ...values) {
    reportTime(this, `${label}`, 'timeLog', values);
  },

  trace(...values) {
    const holder = { name: 'Trace', message: this[OUTPUT].format(STDERR, values) };
    Error.captureStackTrace(holder, methods.trace);
    // The global console's method is native, and adds a frame of its own.
    this.error(holder.stack.replace('\n    at console.trace (<anonymous>)', ''));
  },

  assert(condition, ...values) {
    if (condition) return;
    const heading =
      typeof values[0] === 'string' ? `Assertion failed: ${values.shift()}` : 'Assertion failed';
    this.warn(heading, ...values);
  },

  clear() {
    const stream = this[OUTPUT].possibleTerminal(STDOUT);
    if (stream?.isTTY && process.env.TERM !== 'dumb') stream.write('\x1b[1;1H\x1b[0J');
  },

  count(label = 'default') {
    const { counts } = this[OUTPUT];
    const count = (counts.get(`${label}`) ?? 0) + 1;
    counts.set(`${label}`, count);
    this.log(`${label}: ${count}`);
  },
  countReset(label = 'default') {
    if (!this[OUTPUT].counts.delete(`${label}`)) process.emitWarning(`Count for '${label}' does not exist`);
  },

  group(...values) {
    if (values.length > 0) this.log(...values);
    this[OUTPUT].changeIndent(1);
  },
  groupCollapsed(...values) {
    methods.group.apply(this, values);
  },
  groupEnd() {
    this[OUTPUT].changeIndent(-1);
  },

  table(data, columns) {
    if (columns !== undefined) load('internal/validators.js').validateArray(columns, 'properties');
    const isTabular = typeof data === 'object' && data !== null;
    this.log(
      isTabular ? load('console/table.js').tableText(data, columns, this[OUTPUT].optionsFor(STDOUT)) : data,
    );
  },
};

/** Undocumented, and used by packages that capture a console's output. */
export const internals = {
  _stdout: streamProperty(STDOUT),
  _stderr: streamProperty(STDERR),
  _times: {
    configurable: true,
    get() {
      return this[OUTPUT]?.timers;
    },
  },
};

function streamProperty(fd) {
  return {
    configurable: true,
    get() {
      return this[OUTPUT]?.stream(fd);
    },
    set(stream) {
      this[OUTPUT].redirect(fd, stream);
    },
  };
}

/** Takes an object of options, or `(stdout, stderr, ignoreErrors)`. */
export function Console(...args) {
  if (!Object.prototype.isPrototypeOf.call(Console.prototype, this)) return new Console(...args);
  Object.defineProperty(this, OUTPUT, {
    value: new Output(load('console/options.js').readOptions(...args)),
    configurable: true,
  });
  for (const name in methods)
    this[name] = Object.defineProperty(this[name].bind(this), 'name', { value: name });
}

Object.defineProperties(Object.assign(Console.prototype, methods), internals);
Object.defineProperty(Console.prototype, Symbol.toStringTag, { value: 'console', configurable: true });

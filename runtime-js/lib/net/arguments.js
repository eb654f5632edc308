// Arguments that `net`, `tls`, `dgram` and `dns` read alike.

import { load } from 'native:loader';
import { invalidArgType } from '../internal/errors.js';
import { badPort } from './errors.js';

const normalized = new WeakSet();

/** Whether a first argument names a Unix socket, as any string that is not a port number does. */
export const isPath = (value) => typeof value === 'string' && !(Number(value) >= 0);

function optionsOf([first, second]) {
  if (typeof first === 'object' && first !== null) return first;
  if (isPath(first)) return { path: first };
  return typeof second === 'string' ? { port: first, host: second } : { port: first };
}

/**
 * Reads `(options)`, `(path)` or `(port, host)`, each with an optional callback at the end.
 * @returns {[object, Function | null]}
 */
export function normalizeArgs(args) {
  if (normalized.has(args[0])) return args[0];
  const last = args[args.length - 1];
  const pair = [args.length === 0 ? {} : optionsOf(args), typeof last === 'function' ? last : null];
  normalized.add(pair);
  return pair;
}

/** The number that `port`, a number or its text, stands for. */
export function toPort(port, name = 'Port', lowest = 0) {
  const isNumeric = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  const number = isNumeric ? Number(port) : Number.NaN;
  if (!Number.isInteger(number) || number < lowest || number > 65535) throw badPort(name, port, lowest);
  return number;
}

/** Accepts `undefined`. */
export function validateBlockList(list, name) {
  if (list !== undefined && !load('net/block-list.js').BlockList.isBlockList(list)) {
    throw invalidArgType(name, 'net.BlockList', list);
  }
}

/** Calls `close` when `signal` aborts, unless `emitter` has closed by then. */
export function closeOnAbort(emitter, signal, close) {
  if (signal.aborted) {
    process.nextTick(close);
    return;
  }
  const subscription = load('events/helpers.js').addAbortListener(signal, close);
  emitter.once('close', () => subscription[Symbol.dispose]());
}

// How a test file that runs in a child process sends its events to the parent: as marked lines of JSON on its standard
// output, so that they stay in order with what the tests print.

import { inspect } from '../util/inspect/index.js';
import { show, testFailure } from './failure.js';

const VERSION = 1;
const MARK = '\x1ecoil-test ';

/** Carries the tests that have passed, for `--test-rerun-failures`. No reporter sees it. */
export const PASSED_EVENT = 'coil:passed';

const isPlainData = (value) => value === null || ['string', 'number', 'boolean'].includes(typeof value);

/** Anything can be thrown, so a value travels with the text that it is shown as. */
function pack(value) {
  if (isPlainData(value) || value === undefined) return { value };
  const packed = { shown: show(value, { breakLength: Infinity }) };
  if (!(value instanceof Error)) return packed;
  const keys = ['name', 'message', 'stack', ...Object.keys(value)];
  return {
    ...packed,
    fields: Object.fromEntries(keys.filter((key) => isPlainData(value[key])).map((key) => [key, value[key]])),
  };
}

function unpack({ value, shown, fields }) {
  if (shown === undefined) return value;
  return Object.defineProperty(fields ? Object.assign(new Error(), fields) : {}, inspect.custom, {
    value: () => shown,
  });
}

export function childReporter(write) {
  return {
    emit(type, data) {
      const error = data.details?.error;
      const failure = error && { failureType: error.failureType, cause: pack(error.cause) };
      const sent = { ...data, details: data.details && { ...data.details, error: failure } };
      if ('message' in data) sent.message = String(data.message);
      write(`${MARK}${JSON.stringify({ version: VERSION, type, data: sent })}\n`);
    },
    close() {},
  };
}

function parseEvent(json) {
  try {
    const { version, type, data } = JSON.parse(json);
    const failure = data.details?.error;
    if (failure) data.details.error = testFailure(unpack(failure.cause), failure.failureType);
    return version === VERSION ? { type, data } : undefined;
  } catch {
    // A test printed the mark itself.
    return undefined;
  }
}

/** Splits a line of a child's output into what a test printed and the event that follows it. */
export function readLine(line) {
  const at = line.lastIndexOf(MARK);
  const event = at === -1 ? undefined : parseEvent(line.slice(at + MARK.length));
  return event ? { printed: line.slice(0, at), event } : { printed: `${line}\n` };
}

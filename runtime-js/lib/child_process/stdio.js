// The `stdio` option.

import { load } from 'native:loader';
import { codedError, invalidArgValue } from '../internal/errors.js';

const SHORTHANDS = ['ignore', 'inherit', 'overlapped', 'pipe'];

/** Spells a shorthand out for the three standard streams. */
export function expandStdio(stdio) {
  if (Array.isArray(stdio)) return [...stdio];
  if (!SHORTHANDS.includes(stdio)) throw invalidArgValue('stdio', stdio);
  return [stdio, stdio, stdio];
}

function slotOf(given, number, isSync) {
  const value = given ?? (number < 3 ? 'pipe' : 'ignore');
  if (value === 'ignore') return { source: 'ignore' };
  if (value === 'pipe' || value === 'overlapped' || (typeof value === 'number' && value < 0))
    return { source: 'pipe' };
  if (value === 'ipc') {
    if (isSync) throw codedError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
    return { source: 'pipe', isChannel: true };
  }
  if (value === 'inherit') return { source: number };
  if (typeof value === 'number') return { source: value };
  if (typeof value.fd === 'number') return { source: value.fd };
  const fd = (value._handle ?? value.handle)?.fd;
  if (fd >= 0) return { source: fd, stream: value };
  if (typeof value !== 'string' && !ArrayBuffer.isView(value)) throw invalidArgValue('stdio', value);
  if (isSync) return { source: 'pipe', input: value };
  const shown = load('util/inspect/index.js').inspect(value);
  const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${shown}`;
  throw codedError(TypeError, 'ERR_INVALID_SYNC_FORK_INPUT', message);
}

/**
 * What the child gets at each descriptor. `source` is `'ignore'`, `'pipe'` or a descriptor of ours.
 * @returns {{ source: string | number, isChannel?: boolean, stream?: object, input?: unknown }[]}
 */
export function slotsOf(stdio, isSync) {
  const list = expandStdio(stdio || 'pipe');
  list.length = Math.max(list.length, 3);
  const slots = Array.from(list, (value, number) => slotOf(value, number, isSync));
  if (slots.filter((slot) => slot.isChannel).length > 1) {
    throw codedError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
  }
  return slots;
}

/** Where output goes that a child inherits, when our own standard stream is not a descriptor. */
export const relayTarget = (source) => (source === 2 ? process.stderr : process.stdout);

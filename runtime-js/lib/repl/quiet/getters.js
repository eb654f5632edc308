// The few getters that previews and completion may call. All of them are the runtime's own.

import { fileOfFunction } from 'native:repl';
import { kindOf } from 'native:util';

const LAZY_FILE = 'node:internal/internal/lazy.js';
const SLOT_READER = /^get (?:length|size|byteLength|byteOffset)$/;
/** Loading one of these warns, or starts something. */
const NOISY = new Set(['cluster', 'localStorage', 'parentPort', 'punycode', 'stdin', 'sys', 'wasi']);

const pure = new WeakSet();

export function markPure(getter) {
  pure.add(getter);
  return getter;
}

/** @returns {'pure' | 'lazy' | undefined} A lazy one loads a part of the runtime, which no script can notice. */
export function roleOfGetter(getter, key) {
  if (pure.has(getter)) return 'pure';
  if (kindOf(getter) !== 'Function' || NOISY.has(key)) return undefined;
  const file = fileOfFunction(getter);
  if (file !== undefined) return file === LAZY_FILE ? 'lazy' : undefined;
  const name = Object.getOwnPropertyDescriptor(getter, 'name')?.value;
  if (name === 'get') return 'lazy';
  return typeof name === 'string' && SLOT_READER.test(name) ? 'pure' : undefined;
}

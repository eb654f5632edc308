// The parts of `Buffer` that few programs use.

import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import { isCalledFromPackage, kindOf, namedKeys } from 'native:util';
import { invalidArgType } from '../internal/errors.js';
import { validateInteger } from '../internal/validators.js';
import { warnDeprecated } from '../util/deprecate.js';
import { Buffer } from './buffer.js';

const CONSTRUCTOR_WARNING =
  'Buffer() is deprecated due to security and usability issues. ' +
  'Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.';

/** `new Buffer(...)` */
export function construct(value, encodingOrOffset, length) {
  if (runtimeOptions.errors.pendingDeprecation || !isCalledFromPackage())
    warnDeprecated(CONSTRUCTOR_WARNING, 'DEP0005');
  if (typeof value !== 'number') return Buffer.from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') throw invalidArgType('string', 'string', value);
  return Buffer.alloc(value);
}

export function copyBytesFrom(view, offset = 0, length = undefined) {
  if (kindOf(view) !== 'TypedArray') throw invalidArgType('view', 'TypedArray', view);
  if (view.length === 0) return Buffer.alloc(0);
  validateInteger(offset, 'offset', 0);
  if (length !== undefined) validateInteger(length, 'length', 0);
  const part = view.subarray(offset, offset + (length ?? view.length));
  return Buffer.from(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
}

export const inspectLimit = { bytes: 50 };

/** What `util.inspect` shows: the first bytes in hex, then any properties. */
export function showBuffer(buffer, options) {
  const shown = Math.min(buffer.length, Math.trunc(inspectLimit.bytes));
  const hidden = buffer.length - shown;
  let bytes = Buffer.prototype.hexSlice.call(buffer, 0, shown).replace(/..(?!$)/g, '$& ');
  if (hidden > 0) bytes += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`;
  const parts = [bytes, options ? showProperties(buffer, options) : ''];
  return `<${buffer.constructor?.name || 'Buffer'} ${parts.filter(Boolean).join(', ')}>`;
}

function showProperties(buffer, options) {
  const keys = namedKeys(buffer, Boolean(options.showHidden));
  if (keys.length === 0) return '';
  const properties = Object.fromEntries(keys.map((key) => [key, buffer[key]]));
  const oneLine = { ...options, breakLength: Infinity, compact: true };
  return load('util/inspect/index.js').inspect(properties, oneLine).slice('{ '.length, -' }'.length);
}

// What the two sides of a stream have in common: their options, and the chunks that they accept.

import { Buffer } from '../buffer/buffer.js';
import { invalidArgType, invalidArgValue, unknownEncoding } from '../internal/errors.js';

/** The high-water marks of streams that name none. */
export const defaultMarks = { bytes: 64 * 1024, objects: 16 };

/**
 * A field that most streams never write lives on the prototype of their state, which keeps
 * construction cheap. A field that every stream writes is set by the constructor, which keeps the
 * state's shape the same for life.
 */
export const SHARED_DEFAULTS = {
  objectMode: false,
  emitClose: true,
  autoDestroy: true,
  defaultEncoding: 'utf8',
  constructed: true,
  errored: null,
  errorEmitted: false,
};

/**
 * Applies the constructor's options to the state of one side.
 * @param {'readable' | 'writable'} [duplexSide] The prefix of a duplex's options for this side alone.
 */
export function configure(state, options, duplexSide) {
  const isReadable = duplexSide === 'readable';
  if (
    options.objectMode ||
    (duplexSide && (isReadable ? options.readableObjectMode : options.writableObjectMode))
  ) {
    state.objectMode = true;
    state.highWaterMark = defaultMarks.objects;
  }
  let mark = options.highWaterMark;
  if (duplexSide) mark ??= isReadable ? options.readableHighWaterMark : options.writableHighWaterMark;
  if (mark !== undefined && mark !== null) {
    if (!Number.isInteger(mark) || mark < 0) {
      throw invalidArgValue(`options.${duplexSide ? `${duplexSide}HighWaterMark` : 'highWaterMark'}`, mark);
    }
    state.highWaterMark = mark;
  }
  if (options.emitClose === false) state.emitClose = false;
  if (options.autoDestroy === false) state.autoDestroy = false;
  const encoding = options.defaultEncoding;
  if (encoding === undefined || encoding === null || encoding === 'utf-8') return;
  if (!Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
  state.defaultEncoding = encoding;
}

/** A Buffer over the same memory. */
export const viewAsBuffer = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

export const invalidChunk = (chunk) =>
  invalidArgType('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);

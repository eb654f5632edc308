import { load } from 'native:loader';
import {
  codedError,
  invalidArgType,
  invalidArgValue,
  invalidState,
  missingArgs,
} from '../internal/errors.js';
import { kClone, kDeserialize } from '../internal/transfer.js';
import { toUSVString } from '../internal/web-idl/arguments.js';
import { defineInterface } from '../internal/web-idl/interface.js';
import { createSlot } from '../internal/web-idl/slot.js';
import { Buffer } from './buffer.js';

/**
 * Holds `{ parts, size, type }`. Parts never change, so blobs share them. A part is a Uint8Array, or
 * anything with its `length` and `subarray`, and a `read()` that promises the bytes.
 */
const slot = createSlot('Blob');

const STREAM_CHUNK_SIZE = 64 * 1024;

function normalizeType(type) {
  const text = `${type}`;
  return /[^ -~]/.test(text) ? '' : text.toLowerCase();
}

function initialize(blob, parts, type) {
  // Even an empty file is read, since it may have changed.
  const filled = parts.filter((part) => part.length > 0 || part.read);
  const size = filled.reduce((sum, part) => sum + part.length, 0);
  return slot.attach(blob, { parts: filled, size, type: normalizeType(type) });
}

/** A Blob over parts that are not copied, such as ranges of a file. */
export const createBlob = (parts, type = '') => initialize(Object.create(Blob.prototype), parts, type);

function partsOf(source, hasNativeEndings) {
  if (slot.has(source)) return slot.of(source).parts;
  if (ArrayBuffer.isView(source))
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  if (source instanceof ArrayBuffer || source instanceof SharedArrayBuffer)
    return new Uint8Array(source).slice();
  return new Uint8Array(Buffer.from(hasNativeEndings ? `${source}`.replace(/\r\n?/g, '\n') : `${source}`));
}

async function readAll({ parts, size }) {
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const part of parts) {
    bytes.set(part.read ? await part.read() : part, offset);
    offset += part.length;
  }
  return bytes;
}

/** Web IDL's `[Clamp]` rounds a half to the even side. A negative position counts from the end. */
function positionIn(size, value) {
  const number = Number(value) || 0;
  const rounded = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return rounded < 0 ? Math.max(size + rounded, 0) : Math.min(rounded, size);
}

function* piecesOf(parts) {
  for (const part of parts) {
    if (part.length === 0) yield part;
    for (let start = 0; start < part.length; start += STREAM_CHUNK_SIZE) {
      yield part.subarray(start, Math.min(part.length, start + STREAM_CHUNK_SIZE));
    }
  }
}

function cloneableFields(blob) {
  const { parts, type } = slot.of(blob);
  if (parts.some((part) => part.read)) throw invalidState('File-backed Blobs are not cloneable', TypeError);
  return { parts: parts.map((part) => part.slice()), type };
}

export class Blob {
  constructor(sources = [], options = undefined) {
    if (Object(sources) !== sources || typeof sources[Symbol.iterator] !== 'function') {
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Value can not be converted to sequence.');
    }
    const given = options ?? {};
    if (Object(given) !== given) throw invalidArgType('options', 'a dictionary', options);
    const { endings = 'transparent', type = '' } = given;
    const isNative = `${endings}` === 'native';
    if (!isNative && `${endings}` !== 'transparent') throw invalidArgValue('options.endings', endings);
    initialize(
      this,
      [...sources].flatMap((source) => partsOf(source, isNative)),
      type,
    );
  }

  static [kDeserialize]({ parts, type }) {
    return createBlob(parts, type);
  }

  get type() {
    return slot.of(this).type;
  }

  get size() {
    return slot.of(this).size;
  }

  slice(start = 0, end = Infinity, type = '') {
    const { parts, size } = slot.of(this);
    let from = positionIn(size, start);
    let to = Math.max(from, positionIn(size, end));
    const kept = [];
    for (const part of parts) {
      if (from < part.length && to > 0)
        kept.push(part.subarray(Math.max(from, 0), Math.min(to, part.length)));
      from -= part.length;
      to -= part.length;
    }
    return createBlob(kept, type);
  }

  async arrayBuffer() {
    return (await readAll(slot.of(this))).buffer;
  }

  async text() {
    return new (load('encoding/index.js').TextDecoder)().decode(await readAll(slot.of(this)));
  }

  async bytes() {
    return readAll(slot.of(this));
  }

  stream() {
    const pieces = piecesOf(slot.of(this).parts);
    const feed = load('stream/web/readable.js').createByteStream({
      async pull() {
        for (let step = pieces.next(); !step.done; step = pieces.next()) {
          const bytes = step.value.read ? await step.value.read() : new Uint8Array(step.value);
          if (bytes.length > 0) return feed.enqueue(bytes);
        }
        feed.close();
        feed.byobRequest?.respond(0);
      },
    });
    feed.start();
    return feed.stream.facade;
  }

  [kClone]() {
    return { data: cloneableFields(this), deserializeInfo: 'buffer/blob.js:Blob' };
  }
}
defineInterface(Blob, ({ size, type }) => ({ size, type }));

const fileSlot = createSlot('File');

export class File extends Blob {
  constructor(fileBits, fileName, options = undefined) {
    if (arguments.length < 2) throw missingArgs('fileBits', 'fileName');
    super(fileBits, options);
    const time = options?.lastModified;
    fileSlot.attach(this, {
      name: toUSVString(fileName),
      lastModified: time === undefined ? Date.now() : +time || 0,
    });
  }

  static [kDeserialize]({ parts, name, ...options }) {
    return new File(parts, name, options);
  }

  get name() {
    return fileSlot.of(this).name;
  }

  get lastModified() {
    return fileSlot.of(this).lastModified;
  }

  [kClone]() {
    return {
      data: { ...cloneableFields(this), ...fileSlot.of(this) },
      deserializeInfo: 'buffer/blob.js:File',
    };
  }
}
defineInterface(File, ({ size, type, name, lastModified }) => ({ size, type, name, lastModified }));

// `v8.serialize` and its classes. The format is V8's, so Node reads what Coil writes, and the other way round.

import * as native from 'native:v8';
import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { codedError } from '../internal/errors.js';

/** The views that the default classes write, in the order of the numbers that stand for them. */
const VIEW_TYPES = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  DataView,
  Buffer,
  BigInt64Array,
  BigUint64Array,
  Float16Array,
];

const kWriter = Symbol('writer');
const kReader = Symbol('reader');
const kClaimsViews = Symbol('claimsViews');

const hide = (target, key, value) => Object.defineProperty(target, key, { value, writable: true });

function requireNew(newTarget, name) {
  if (newTarget !== undefined) return;
  throw codedError(
    TypeError,
    'ERR_CONSTRUCT_CALL_REQUIRED',
    `Class constructor ${name} cannot be invoked without 'new'`,
  );
}

function requireView(value, name) {
  if (ArrayBuffer.isView(value)) return value;
  throw Object.assign(new TypeError(`${name} must be a TypedArray or a DataView`), {
    code: 'ERR_INVALID_ARG_TYPE',
  });
}

export function Serializer() {
  requireNew(new.target, 'Serializer');
  hide(this, kWriter, native.createWriter());
  hide(this, kClaimsViews, false);
}

Object.assign(Serializer.prototype, {
  _getDataCloneError: Error,
  _setTreatArrayBufferViewsAsHostObjects(claimsViews) {
    this[kClaimsViews] = Boolean(claimsViews);
  },
  writeHeader() {
    native.writeHeader(this[kWriter]);
  },
  writeValue(value) {
    native.writeValue(this[kWriter], value, this, this[kClaimsViews]);
    return true;
  },
  releaseBuffer() {
    return native.releaseBuffer(this[kWriter]);
  },
  transferArrayBuffer(id, arrayBuffer) {
    native.writeTransferred(this[kWriter], id >>> 0, arrayBuffer);
  },
  writeUint32(value) {
    native.writeVarint(this[kWriter], 0, value >>> 0);
  },
  writeUint64(high, low) {
    native.writeVarint(this[kWriter], high >>> 0, low >>> 0);
  },
  writeDouble(value) {
    native.writeDouble(this[kWriter], Number(value));
  },
  writeRawBytes(source) {
    native.writeRawBytes(this[kWriter], requireView(source, 'source'));
  },
});

export function Deserializer(buffer) {
  requireNew(new.target, 'Deserializer');
  hide(this, kReader, native.createReader(requireView(buffer, 'buffer')));
  this.buffer = buffer;
}

Object.assign(Deserializer.prototype, {
  readHeader() {
    native.readHeader(this[kReader]);
    return true;
  },
  getWireFormatVersion() {
    return native.wireFormatVersion(this[kReader]);
  },
  readValue() {
    return native.readValue(this[kReader], this);
  },
  transferArrayBuffer(id, arrayBuffer) {
    native.readTransferred(this[kReader], id >>> 0, arrayBuffer);
  },
  readUint32() {
    return native.readUint32(this[kReader]);
  },
  readUint64() {
    return native.readUint64(this[kReader]);
  },
  readDouble() {
    return native.readDouble(this[kReader]);
  },
  readRawBytes(length) {
    return native.readRawBytes(this[kReader], length);
  },
});

/** Writes only the part of a buffer that a view covers, and keeps a `Buffer` a `Buffer`. */
export class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  _writeHostObject(view) {
    const name = view.constructor === Buffer ? 'Buffer' : view[Symbol.toStringTag];
    const type = ArrayBuffer.isView(view) ? VIEW_TYPES.findIndex((Type) => Type.name === name) : -1;
    if (type === -1) {
      throw new this._getDataCloneError(
        `Unserializable host object: ${load('util/inspect/index.js').inspect(view)}`,
      );
    }
    this.writeUint32(type);
    this.writeUint32(view.byteLength);
    this.writeRawBytes(view);
  }
}

export class DefaultDeserializer extends Deserializer {
  _readHostObject() {
    const Type = VIEW_TYPES[this.readUint32()];
    const bytes = this.readRawBytes(this.readUint32());
    const length = bytes.length / (Type?.BYTES_PER_ELEMENT ?? 1);
    if (Type === undefined || !Number.isInteger(length))
      throw new Error('Unable to deserialize cloned data.');
    return Type === Buffer ? bytes : new Type(bytes.buffer, bytes.byteOffset, length);
  }
}

export function serialize(value) {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

export function deserialize(buffer) {
  const deserializer = new DefaultDeserializer(buffer);
  deserializer.readHeader();
  return deserializer.readValue();
}

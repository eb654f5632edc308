import { load, requireBuiltin } from 'native:loader';
import { validateInteger } from '../internal/validators.js';
import { Duplex } from './duplex.js';
import { Stream } from './legacy.js';
import { defaultMarks, viewAsBuffer } from './options.js';
import { Readable } from './readable.js';
import { PassThrough, Transform } from './transform.js';
import { Writable } from './writable.js';

/** A function that compiles its file when it is first called, so that importing it costs nothing. */
const deferred = (file, name) => ({ [name]: (...args) => load(file)[name](...args) })[name];

Object.assign(Stream, {
  isDestroyed: deferred('stream/status.js', 'isDestroyed'),
  isDisturbed: deferred('stream/status.js', 'isDisturbed'),
  isErrored: deferred('stream/status.js', 'isErrored'),
  isReadable: deferred('stream/status.js', 'isReadable'),
  isWritable: deferred('stream/status.js', 'isWritable'),
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  duplexPair: deferred('stream/duplex-pair.js', 'duplexPair'),
  pipeline: deferred('stream/pipeline.js', 'pipeline'),
  addAbortSignal: deferred('stream/abort.js', 'addAbortSignal'),
  finished: deferred('stream/finished.js', 'finished'),
  destroy: deferred('stream/teardown.js', 'destroyAny'),
  compose: deferred('stream/compose.js', 'compose'),
  setDefaultHighWaterMark(objectMode, value) {
    validateInteger(value, 'value', 0);
    defaultMarks[objectMode ? 'objects' : 'bytes'] = value;
  },
  getDefaultHighWaterMark: (objectMode) => defaultMarks[objectMode ? 'objects' : 'bytes'],
  Stream,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value) => requireBuiltin('util/types').isUint8Array(value),
  _uint8ArrayToBuffer: viewAsBuffer,
});

const promises = () => requireBuiltin('stream/promises');
Object.defineProperty(Stream, 'promises', { configurable: true, enumerable: true, get: promises });
for (const name of ['pipeline', 'finished']) {
  const get = () => promises()[name];
  Object.defineProperty(Stream[name], Symbol.for('nodejs.util.promisify.custom'), { enumerable: true, get });
}

export default Stream;

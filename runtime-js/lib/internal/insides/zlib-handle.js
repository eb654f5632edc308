// The fields of a zlib stream and its `_handle` with which packages such as `pngjs` convert into a buffer of their own.

import { Session, writeSync } from 'native:zlib';
import { Buffer } from '../../buffer/buffer.js';

/** @type {WeakMap<Session, { counts: Uint32Array, input?: Uint8Array, offset?: number }>} */
const states = new WeakMap();

function stateOf(handle) {
  if (!states.has(handle)) states.set(handle, { counts: new Uint32Array(2) });
  return states.get(handle);
}

/** Leaves the room in `output` and the length of the unused input in the stream's `_writeState`. */
Session.prototype.writeSync = function (flush, input, inputOffset, inputLength, output, outputOffset, room) {
  const state = stateOf(this);
  // The session still has the rest of the last input, and copying it for each call would take quadratic time.
  const continues = input === state.input && inputOffset === state.offset && inputLength === state.counts[1];
  const chunk = continues
    ? undefined
    : (input?.subarray(inputOffset, inputOffset + inputLength) ?? Buffer.alloc(0));
  const [converted, consumed, left, error] = writeSync(this, chunk, flush, room);
  if (error) throw error;
  output.set(converted, outputOffset);
  state.counts.set([room - converted.length, left]);
  Object.assign(state, { input, offset: inputOffset + consumed });
};

/** Gives `prototype` the fields, each of which a stream makes when it is first read. */
export function exposeBuffers(prototype) {
  const makers = {
    _outBuffer: (stream) => Buffer.allocUnsafe(stream._chunkSize),
    _outOffset: () => 0,
    _writeState: (stream) => stateOf(stream._handle).counts,
  };
  for (const [name, make] of Object.entries(makers)) {
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        if (!this._handle) return undefined;
        this[name] = make(this);
        return this[name];
      },
      set(value) {
        Object.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
      },
    });
  }
}

import { load } from 'native:loader';
import * as binding from 'native:zlib';
import { Buffer } from '../buffer/buffer.js';
import { invalidArgType } from '../internal/errors.js';
import { defineLazy } from '../internal/lazy.js';
import { validateFunction, validateUint32 } from '../internal/validators.js';
import constants from './constants.js';
import { codes, trailingJunk } from './errors.js';
import { isBytes, KINDS, readSettings } from './options.js';

const jobs = { ...binding };

const streamClass = (name) => load('zlib/streams.js').classes[name];

function crc32(data, value = 0) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    throw invalidArgType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  }
  validateUint32(value, 'value');
  return binding.crc32(typeof data === 'string' ? Buffer.from(data) : data, value);
}

/** The functions of one kind. A whole buffer is one job, with no stream around it. */
function functionsOf(name, kind) {
  const argumentsOf = (input, options) => {
    const settings = readSettings(kind, options);
    if (typeof input !== 'string' && !isBytes(input)) {
      throw invalidArgType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], input);
    }
    return [settings, input, settings.finishFlush, settings.maxOutputLength];
  };
  const present = ([buffer, bytesWritten], options) => {
    if (!options?.info) return buffer;
    return { buffer, engine: Object.assign(new (streamClass(name))(options), { bytesWritten }).destroy() };
  };
  return {
    [kind.call](input, options, callback) {
      if (typeof options === 'function') [options, callback] = [undefined, options];
      validateFunction(callback, 'callback');
      jobs[kind.call](...argumentsOf(input, options), (error, result) => {
        if (error) callback(error);
        else if (options?.rejectGarbageAfterEnd === true && result[1] < Buffer.byteLength(input))
          callback(trailingJunk());
        else callback(null, present(result, options));
      });
    },
    [`${kind.call}Sync`]: (input, options) =>
      present(jobs[`${kind.call}Sync`](...argumentsOf(input, options)), options),
    // Programs call it with `new` too.
    [`create${name}`]: function (options) {
      return new (streamClass(name))(options);
    },
  };
}

const zlib = { crc32 };
for (const [name, kind] of Object.entries(KINDS)) {
  defineLazy(zlib, name, () => streamClass(name));
  Object.assign(zlib, functionsOf(name, kind));
}
Object.defineProperties(zlib, {
  constants: { enumerable: true, value: constants },
  codes: { enumerable: true, value: codes },
});
// Old programs read the constants from the module itself.
for (const name in constants) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value: constants[name] });
}

export default zlib;

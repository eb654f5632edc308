// `node:buffer`

import * as native from 'native:buffer';
import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';
import { atob, btoa } from './base64.js';
import { Buffer } from './buffer.js';

const { MAX_LENGTH, MAX_STRING_LENGTH } = native;

function SlowBuffer(size) {
  const message = 'SlowBuffer() is deprecated. Please use Buffer.allocUnsafeSlow()';
  load('util/deprecate.js').warnDeprecated(message, 'DEP0030');
  return Buffer.allocUnsafeSlow(size);
}
Object.setPrototypeOf(SlowBuffer, Uint8Array);
Object.setPrototypeOf(SlowBuffer.prototype, Uint8Array.prototype);

function attached(input) {
  if ((input?.buffer ?? input)?.detached === true) {
    throw load('internal/errors.js').invalidState('Cannot validate on a detached buffer');
  }
  return input;
}

const buffer = {
  Buffer,
  SlowBuffer,
  transcode: (source, from, to) => load('buffer/transcode.js').transcode(source, from, to),
  isUtf8: (input) => native.isUtf8(attached(input)),
  isAscii: (input) => native.isAscii(attached(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return load('buffer/extras.js').inspectLimit.bytes;
  },
  set INSPECT_MAX_BYTES(bytes) {
    load('internal/validators.js').validateNumber(bytes, 'INSPECT_MAX_BYTES', 0);
    load('buffer/extras.js').inspectLimit.bytes = bytes;
  },
};
defineLazyExports(buffer, 'buffer/blob.js', ['Blob', 'File']);
defineLazyExports(buffer, 'url/object-urls.js', ['resolveObjectURL']);

export default buffer;

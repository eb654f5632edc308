// `StringDecoder`

import { normalizeEncoding } from 'native:buffer';
import { ChunkDecoder } from 'native:string_decoder';
import { Buffer } from '../buffer/buffer.js';
import { invalidThis, unknownEncoding } from '../internal/errors.js';

const kDecoder = Symbol('kNativeDecoder');
const LONGEST_CHARACTER = 4;

export function StringDecoder(encoding) {
  this.encoding = normalizeEncoding(encoding);
  if (this.encoding === undefined) throw unknownEncoding(encoding);
  this[kDecoder] = new ChunkDecoder(this.encoding);
}

StringDecoder.prototype.write = function write(buffer) {
  const decoder = this[kDecoder];
  if (decoder === undefined) throw invalidThis('StringDecoder');
  return decoder.write(buffer);
};

StringDecoder.prototype.end = function end(buffer) {
  return (buffer === undefined ? '' : this.write(buffer)) + this[kDecoder].end();
};

// The rest is undocumented, and old packages read it.

StringDecoder.prototype.text = function text(buffer, offset) {
  this[kDecoder].end();
  return this.write(buffer.slice(offset));
};

for (const [name, read] of Object.entries({
  lastChar: ({ held }) => Buffer.concat([held], LONGEST_CHARACTER),
  lastNeed: ({ held, needed }) => needed - held.length,
  lastTotal: ({ needed }) => needed,
})) {
  Object.defineProperty(StringDecoder.prototype, name, {
    configurable: true,
    enumerable: true,
    get() {
      return read(this[kDecoder]);
    },
  });
}

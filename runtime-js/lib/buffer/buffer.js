// The `Buffer` class. Nearly every program loads this file, so most methods are native and the rare ones are in `extras.js`.

import { equip } from 'native:buffer';
import { load } from 'native:loader';

const extras = () => load('buffer/extras.js');

export function Buffer(value, encodingOrOffset, length) {
  return extras().construct(value, encodingOrOffset, length);
}

// `map` and `filter` construct their results, and must not meet the deprecated constructor.
function Species(source, offset, length) {
  return Reflect.construct(Uint8Array, [source, offset, length], Buffer);
}
Species.prototype = Buffer.prototype;

Object.setPrototypeOf(Buffer, Uint8Array);
Object.setPrototypeOf(Buffer.prototype, Uint8Array.prototype);
Object.defineProperty(Buffer, Symbol.species, { value: Species, configurable: true });

Buffer.poolSize = 8 * 1024;
equip(Buffer);
Buffer.copyBytesFrom = (view, offset, length) => extras().copyBytesFrom(view, offset, length);
Buffer.of = (...bytes) => Species(bytes);
Buffer.isBuffer = function isBuffer(value) {
  return value instanceof Buffer;
};

for (const [alias, name] of [
  ['parent', 'buffer'],
  ['offset', 'byteOffset'],
]) {
  Object.defineProperty(Buffer.prototype, alias, {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this[name] : undefined;
    },
  });
}

Buffer.prototype.toJSON = function toJSON() {
  return { type: 'Buffer', data: Array.from(this) };
};

Buffer.prototype.inspect = function inspect(_depth, options) {
  return extras().showBuffer(this, options);
};
Buffer.prototype[Symbol.for('nodejs.util.inspect.custom')] = Buffer.prototype.inspect;

// Integer work on typed arrays: deflate and inflate, then JPEG there and back.
const { readFileSync } = require('node:fs');
const pako = require('pako');
const jpeg = require('jpeg-js');
const digest = (text) => require('node:crypto').createHash('sha1').update(text).digest('hex').slice(0, 16);
const text = new Uint8Array(readFileSync(require.resolve('lodash/lodash.js')));
const packed = pako.deflate(text);
const [width, height] = [384, 256];
const data = Uint8Array.from(
  { length: width * height * 4 },
  (_, at) => (((at >> 2) % width) * (1 + (at & 3))) ^ (at >> 11),
);
const picture = jpeg.decode(jpeg.encode({ data, width, height }, 80).data, { useTArray: true });
console.log('typed-codecs', digest(packed), digest(pako.inflate(packed)), digest(picture.data));

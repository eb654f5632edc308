// `node:punycode`

import { decodePunycode, encodePunycode } from 'native:url';
import { isCalledFromPackage } from 'native:util';

const PREFIX = 'xn--';
const DOTS = /[.\u3002\uff0e\uff61]/;

if (!isCalledFromPackage()) {
  const message = 'The `punycode` module is deprecated. Please use a userland alternative instead.';
  process.emitWarning(message, 'DeprecationWarning', 'DEP0040');
}

function encode(text) {
  const encoded = encodePunycode(`${text}`);
  if (encoded === undefined) throw new RangeError('Overflow: input needs wider integers to process');
  return encoded;
}

function decode(text) {
  const basic = text.slice(0, Math.max(text.lastIndexOf('-'), 0));
  if (/[^\0-\x7f]/.test(basic)) throw new RangeError('Illegal input >= 0x80 (not a basic code point)');
  const decoded = decodePunycode(text);
  if (decoded === undefined) throw new RangeError('Invalid input');
  return decoded;
}

/** Of an email address, only the domain is converted. */
function mapLabels(name, convert) {
  const start = name.indexOf('@') + 1;
  return name.slice(0, start) + name.slice(start).split(DOTS).map(convert).join('.');
}

export default {
  version: '2.1.0',
  ucs2: {
    decode: (text) => Array.from(text, (character) => character.codePointAt(0)),
    encode: (codePoints) => codePoints.map((codePoint) => String.fromCodePoint(codePoint)).join(''),
  },
  decode,
  encode,
  toASCII: (name) => mapLabels(name, (label) => (/[^\0-\x7f]/.test(label) ? PREFIX + encode(label) : label)),
  toUnicode: (name) =>
    mapLabels(name, (label) =>
      label.startsWith(PREFIX) ? decode(label.slice(PREFIX.length).toLowerCase()) : label,
    ),
};

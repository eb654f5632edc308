// `atob` and `btoa`

import { decodeStrictBase64 } from 'native:buffer';
import { load } from 'native:loader';
import { Buffer } from './buffer.js';

const missingInput = () => load('internal/errors.js').missingArgs('input');

function invalidCharacter(message = 'Invalid character') {
  const { DOMException } = load('internal/dom-exception.js');
  return new DOMException(message, 'InvalidCharacterError');
}

export function btoa(input) {
  if (arguments.length === 0) throw missingInput();
  const text = `${input}`;
  const bytes = Buffer.from(text, 'latin1');
  if (bytes.latin1Slice() !== text) throw invalidCharacter();
  return bytes.base64Slice();
}

export function atob(input) {
  if (arguments.length === 0) throw missingInput();
  const text = `${input}`;
  const decoded = decodeStrictBase64(text);
  if (decoded !== undefined) return decoded;
  const hasOnlyDigits = !/[^\t\n\f\r +/\da-z]/i.test(text);
  throw invalidCharacter(hasOnlyDigits ? 'The string to be decoded is not correctly encoded.' : undefined);
}

// Checks that keep a program's text from changing the structure of a message.

import { isFieldValue, isToken } from 'native:http';
import { invalidCharacter, invalidHeaderValue, invalidToken } from './errors.js';

export function validateHeaderName(name, label) {
  if (typeof name !== 'string' || !isToken(name)) throw invalidToken(label || 'Header name', name);
}

export function validateHeaderValue(name, value) {
  if (value === undefined) throw invalidHeaderValue(name, value);
  if (!isFieldValue(`${value}`)) throw invalidCharacter('header content', name);
}

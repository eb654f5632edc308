// `util.MIMEType` and `util.MIMEParams`, after the WHATWG's MIME Sniffing standard.

import { codedError } from '../internal/errors.js';

const NOT_TOKEN = /[^\w!#$%&'*+.^`|~-]/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;
const WHITESPACE = '\t\n\r ';
/** A name, then nothing, a quoted value with whatever trails it, or a bare value. */
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\.?)*)"?[^;]*|([^;]*)))?/gs;

function syntaxError(production, text, index) {
  const place = index === -1 ? '' : ` at ${index}`;
  return codedError(
    TypeError,
    'ERR_INVALID_MIME_SYNTAX',
    `The MIME syntax for a ${production} in "${text}" is invalid${place}`,
  );
}

function checkedToken(token, production, whole = token) {
  const index = token.search(NOT_TOKEN);
  if (token === '' || index !== -1) throw syntaxError(production, whole, index);
  return token;
}

function trimEnd(text) {
  let end = text.length;
  while (end > 0 && WHITESPACE.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

const serializeValue = (value) =>
  value === '' || NOT_TOKEN.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : value;

export class MIMEParams {
  #values = new Map();

  delete(name) {
    this.#values.delete(name);
  }
  get(name) {
    return this.#values.get(name) ?? null;
  }
  has(name) {
    return this.#values.has(name);
  }

  set(name, value) {
    const key = checkedToken(`${name}`, 'parameter name');
    const text = `${value}`;
    const index = text.search(NOT_QUOTABLE);
    if (index !== -1) throw syntaxError('parameter value', text, index);
    this.#values.set(key, text);
  }

  *entries() {
    yield* this.#values.entries();
  }
  *keys() {
    yield* this.#values.keys();
  }
  *values() {
    yield* this.#values.values();
  }
  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return Array.from(this.#values, ([name, value]) => `${name}=${serializeValue(value)}`).join(';');
  }

  toJSON() {
    return this.toString();
  }
}

/** A parameter that is malformed, or that repeats a name, is skipped. */
function parseParameters(text) {
  const params = new MIMEParams();
  for (const [, name, quoted, bare] of text.matchAll(PARAMETER)) {
    const value = quoted?.replace(/\\(.)/gs, '$1') ?? (trimEnd(bare ?? '') || undefined);
    if (value === undefined || name === '' || NOT_TOKEN.test(name) || NOT_QUOTABLE.test(value)) continue;
    if (!params.has(name.toLowerCase())) params.set(name.toLowerCase(), value);
  }
  return params;
}

export class MIMEType {
  #type;
  #subtype;
  #params;

  constructor(input) {
    const text = `${input}`;
    const [, type, subtype, rest] = /^[\t\n\r ]*([^/]*)(?:\/([^;]*)(.*))?$/s.exec(trimEnd(text));
    if (subtype === undefined) throw syntaxError('type', text, -1);
    this.#type = checkedToken(type, 'type', text).toLowerCase();
    this.#subtype = checkedToken(trimEnd(subtype), 'subtype', text).toLowerCase();
    this.#params = parseParameters(rest);
  }

  get type() {
    return this.#type;
  }
  set type(value) {
    this.#type = checkedToken(`${value}`, 'type').toLowerCase();
  }
  get subtype() {
    return this.#subtype;
  }
  set subtype(value) {
    this.#subtype = checkedToken(`${value}`, 'subtype').toLowerCase();
  }
  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }
  get params() {
    return this.#params;
  }

  toString() {
    const params = this.#params.toString();
    return params === '' ? this.essence : `${this.essence};${params}`;
  }

  toJSON() {
    return this.toString();
  }
}

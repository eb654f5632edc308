// `URLPattern`. The binding turns each component of a pattern into a regular expression.

import { compile, componentsOf } from 'native:url_pattern';
import { codedError } from '../internal/errors.js';
import { defineInterface } from '../internal/web-idl/interface.js';

/** In the binding's order. */
const COMPONENTS = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];

const wrongType = (message) => codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
const invalidPattern = (properties) =>
  codedError(TypeError, 'ERR_INVALID_URL_PATTERN', 'Failed to construct URLPattern', properties);
const isDictionary = (value) => value === undefined || value === null || Object(value) === value;

/**
 * A string, or the fields of an object that name components. Node skips a field that is no string.
 * @type {(input: unknown, complaint: string) => string | Record<string, string | undefined>}
 */
function readInput(input, complaint) {
  if (typeof input === 'string') return input.toWellFormed();
  if (!isDictionary(input)) throw wrongType(complaint);
  const fields = {};
  for (const name of [...COMPONENTS, 'baseURL']) {
    const value = input?.[name];
    fields[name] = typeof value === 'string' ? value.toWellFormed() : undefined;
  }
  return fields;
}

/** @type {(value: unknown, complaint: string) => string} */
function readBase(value, complaint) {
  if (typeof value !== 'string' && value !== undefined && value !== null) throw wrongType(complaint);
  return `${value}`.toWellFormed();
}

/** @type {(compiled: [string, [string, string], string[]]) => {text: string, expression: RegExp, names: string[]}} */
function toComponent([text, [source, flags], names]) {
  try {
    return { text, expression: new RegExp(source, flags), names };
  } catch (cause) {
    throw invalidPattern({ cause });
  }
}

export class URLPattern {
  #components;
  #hasRegExpGroups;

  constructor(input = undefined, ...rest) {
    const given = readInput(input, 'Input must be an object or a string');
    const hasBase = rest.length > 1 || typeof rest[0] === 'string';
    const baseURL = hasBase ? readBase(rest.shift(), 'second argument must be a string') : undefined;
    if (!isDictionary(rest[0]))
      throw wrongType(hasBase ? 'options must be an object' : 'second argument must be a string or object');
    const compiled = compile(given, baseURL, Boolean(rest[0]?.ignoreCase));
    if (compiled === undefined) throw invalidPattern();
    this.#hasRegExpGroups = compiled[0];
    this.#components = compiled[1].map(toComponent);
  }

  static #checked(receiver) {
    if (#components in Object(receiver)) return receiver;
    throw new TypeError('Illegal invocation');
  }

  static {
    COMPONENTS.forEach((name, index) => {
      Object.defineProperty(URLPattern.prototype, name, {
        configurable: true,
        get() {
          return URLPattern.#checked(this).#components[index].text;
        },
      });
    });
  }

  get hasRegExpGroups() {
    return URLPattern.#checked(this).#hasRegExpGroups;
  }

  exec(input = undefined, baseURL = undefined) {
    const { inputs, texts } = URLPattern.#checked(this).#readSubject(input, baseURL, 'exec');
    if (texts === undefined) return null;
    const result = { __proto__: null, inputs };
    for (let index = 0; index < COMPONENTS.length; index++) {
      const { expression, names } = this.#components[index];
      const found = expression.exec(texts[index]);
      if (found === null) return null;
      const groups = Object.fromEntries(names.map((name, group) => [name, found[group + 1]]));
      result[COMPONENTS[index]] = { input: texts[index], groups };
    }
    return result;
  }

  test(input = undefined, baseURL = undefined) {
    const { texts } = URLPattern.#checked(this).#readSubject(input, baseURL, 'test');
    return texts?.every((text, index) => this.#components[index].expression.test(text)) ?? false;
  }

  #readSubject(input, baseURL, method) {
    const inputs = [readInput(input, 'URLPattern input needs to be a string or an object')];
    if (baseURL !== undefined) inputs.push(readBase(baseURL, 'baseURL must be a string'));
    if (baseURL !== undefined && typeof input !== 'string')
      throw codedError(TypeError, 'ERR_OPERATION_FAILED', `Failed to ${method} URLPattern`);
    return { inputs, texts: componentsOf(inputs[0], inputs[1]) };
  }
}

defineInterface(URLPattern);
// Node 24 gives it none.
delete URLPattern.prototype[Symbol.toStringTag];

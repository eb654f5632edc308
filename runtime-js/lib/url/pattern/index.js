// `URLPattern`, after the WHATWG's standard of that name.

import { codedError, invalidArgType } from '../../internal/errors.js';
import { validateBoolean } from '../../internal/validators.js';
import { INSPECT, defineInterface, showFields } from '../../internal/web-idl/interface.js';
import { URL } from '../url.js';
import { COMPONENTS, DEFAULT_PORTS, canonical, componentsOf } from './canonical.js';
import { Component, escapePattern } from './component.js';
import { splitPattern } from './split.js';

const CREDENTIALS = ['username', 'password'];
const DELIMITERS = { protocol: /:$/, search: /^\?/, hash: /^#/ };

const protocolComponent = (pattern) => new Component(pattern, { encode: canonical.protocol });
const matchesSpecial = (protocol) => Object.keys(DEFAULT_PORTS).some((scheme) => protocol.match(scheme));

/** A string, or the fields of an object that name components. */
function readInput(input) {
  if (typeof input === 'string') return input.toWellFormed();
  if (typeof input !== 'object') throw invalidArgType('input', ['string', 'Object'], input);
  const fields = [...COMPONENTS, 'baseURL'].map((name) => [name, input?.[name]]);
  return Object.fromEntries(
    fields
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name, `${value}`.toWellFormed()]),
  );
}

/** Adds what the base URL supplies: the components that come before the first one that is given. */
function withBase({ baseURL, ...given }, isPattern) {
  for (const name in DELIMITERS) given[name] &&= given[name].replace(DELIMITERS[name], '');
  if (baseURL === undefined) return given;
  const base = componentsOf(new URL(baseURL));
  const inherit = isPattern ? escapePattern : String;
  const result = { ...given };
  for (const name of COMPONENTS) {
    const isCredential = CREDENTIALS.includes(name);
    if (given[name] !== undefined && !isCredential) break;
    if (!isCredential || !(isPattern || given.hostname || given.port || given.username))
      result[name] ??= inherit(base[name]);
  }
  const isRelative = given.pathname !== undefined && !(isPattern ? /^[\\{]?\// : /^\//).test(given.pathname);
  if (isRelative && base.pathname[0] === '/')
    result.pathname = inherit(base.pathname).replace(/[^/]*$/, '') + given.pathname;
  return result;
}

function compile(input, baseURL, ignoreCase) {
  const isText = typeof input === 'string';
  const init = isText
    ? { ...splitPattern(input, (text) => matchesSpecial(protocolComponent(text))), baseURL }
    : input;
  if (isText ? baseURL === undefined && init.protocol === undefined : baseURL !== undefined) {
    throw new SyntaxError('A base URL is needed for a relative string, and is not allowed with an object');
  }
  const patterns = withBase(init, true);
  if (patterns.port !== undefined && patterns.port === DEFAULT_PORTS[patterns.protocol]) patterns.port = '';
  const protocol = protocolComponent(patterns.protocol ?? '*');
  const options = {
    hostname: {
      delimiter: '.',
      encode: /^[\\{]?\[./.test(patterns.hostname) ? canonical.ipv6Hostname : canonical.hostname,
    },
    pathname: matchesSpecial(protocol)
      ? { delimiter: '/', prefix: '/', ignoreCase }
      : { encode: canonical.opaquePathname, ignoreCase },
    search: { ignoreCase },
    hash: { ignoreCase },
  };
  const component = (name) =>
    new Component(patterns[name] ?? '*', { encode: canonical[name], ...options[name] });
  return Object.fromEntries(COMPONENTS.map((name) => [name, component(name)]));
}

/** The components to match, or `undefined` if the input is no URL. */
function subjectOf(input, baseURL) {
  try {
    if (typeof input === 'string') return componentsOf(new URL(input, baseURL));
    const given = withBase(input, false);
    const subject = {};
    for (const name of COMPONENTS) {
      const isOpaque = name === 'pathname' && subject.protocol !== '' && !(subject.protocol in DEFAULT_PORTS);
      subject[name] = given[name] ? canonical[isOpaque ? 'opaquePathname' : name](given[name]) : '';
    }
    if (subject.port === DEFAULT_PORTS[subject.protocol]) subject.port = '';
    return subject;
  } catch {
    return undefined;
  }
}

export class URLPattern {
  #components;

  constructor(input = {}, ...rest) {
    const given = readInput(input);
    const baseURL = typeof rest[0] === 'string' || rest.length > 1 ? rest.shift() : undefined;
    if (baseURL !== undefined && typeof baseURL !== 'string')
      throw invalidArgType('baseURL', 'string', baseURL);
    if (rest[0] !== undefined && typeof rest[0] !== 'object')
      throw invalidArgType('options', 'Object', rest[0]);
    const { ignoreCase = false } = rest[0] ?? {};
    validateBoolean(ignoreCase, 'options.ignoreCase');
    try {
      this.#components = compile(given, baseURL, ignoreCase);
    } catch (cause) {
      throw codedError(TypeError, 'ERR_INVALID_URL_PATTERN', 'Failed to construct URLPattern', { cause });
    }
  }

  static {
    for (const name of COMPONENTS) {
      Object.defineProperty(URLPattern.prototype, name, {
        configurable: true,
        get() {
          return this.#components[name].text;
        },
      });
    }
  }

  get hasRegExpGroups() {
    return COMPONENTS.some((name) => this.#components[name].hasRegExpGroups);
  }

  test(input = {}, baseURL = undefined) {
    return this.#match(input, baseURL) !== null;
  }

  exec(input = {}, baseURL = undefined) {
    return this.#match(input, baseURL);
  }

  #match(input, baseURL) {
    const given = readInput(input);
    if (baseURL !== undefined && typeof baseURL !== 'string')
      throw invalidArgType('baseURL', 'string', baseURL);
    if (baseURL !== undefined && typeof given !== 'string')
      throw codedError(TypeError, 'ERR_OPERATION_FAILED', 'Failed to exec URLPattern');
    const subject = subjectOf(given, baseURL);
    if (subject === undefined) return null;
    const result = { inputs: baseURL === undefined ? [given] : [given, baseURL] };
    for (const name of COMPONENTS) {
      result[name] = this.#components[name].match(subject[name]);
      if (result[name] === null) return null;
    }
    return result;
  }

  [INSPECT](depth, options, inspect) {
    const fields = [...COMPONENTS, 'hasRegExpGroups'].map((name) => [name, this[name]]);
    return showFields(this, Object.fromEntries(fields), depth, options, inspect);
  }
}

defineInterface(URLPattern);

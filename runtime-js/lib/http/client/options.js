// The arguments of `http.request` and `https.request`.

import { isToken } from 'native:http';
import { load } from 'native:loader';
import { Buffer } from '../../buffer/buffer.js';
import { codedError, invalidArgType, outOfRange } from '../../internal/errors.js';
import { validateNumber, validateString } from '../../internal/validators.js';
import { invalidToken } from '../errors.js';

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const NEEDS_ESCAPING = /[^!-\xff]/;

function optionsOfURL(input) {
  if (typeof input !== 'string' && !input?.href) return undefined;
  const { isURL, urlToHttpOptions } = load('url/convert.js');
  if (typeof input === 'string') return urlToHttpOptions(new (load('url/url.js').URL)(input));
  return isURL(input) ? urlToHttpOptions(input) : undefined;
}

/** Sorts out `(url[, options][, callback])` and `(options[, callback])`. The options are a copy. */
export function requestArguments(first, second, third) {
  const fromURL = optionsOfURL(first);
  const [given, callback] = fromURL ? [second, third] : [first, second];
  if (typeof given === 'function') return [{ ...fromURL }, given];
  return [{ ...fromURL, ...given }, callback];
}

export function checkedPath(path) {
  if (!NEEDS_ESCAPING.test(String(path))) return path;
  throw codedError(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
}

export function checkedMethod(method) {
  if (method !== null && method !== undefined) validateString(method, 'options.method');
  if (!method) return 'GET';
  if (!isToken(method)) throw invalidToken('Method', method);
  return method.toUpperCase();
}

export function checkedHost(options) {
  for (const name of ['hostname', 'host']) {
    const host = options[name];
    if (typeof (host ?? '') !== 'string')
      throw invalidArgType(`options.${name}`, ['string', 'undefined', 'null'], host);
    if (host) return host;
  }
  return 'localhost';
}

export function checkedTimeout(msecs, name) {
  validateNumber(msecs, name);
  if (msecs < 0 || !Number.isFinite(msecs)) throw outOfRange(name, 'a non-negative finite number', msecs);
  if (msecs <= LONGEST_TIMEOUT_MS) return msecs;
  const message = `${msecs} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST_TIMEOUT_MS}.`;
  process.emitWarning(message, 'TimeoutOverflowWarning');
  return LONGEST_TIMEOUT_MS;
}

export function chooseAgent({ agent, createConnection }, defaultAgent) {
  if (agent === false) return new defaultAgent.constructor();
  if (agent === null || agent === undefined)
    return typeof createConnection === 'function' ? agent : defaultAgent;
  if (typeof agent.addRequest === 'function') return agent;
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

export function checkedProtocol(options, agent, defaultAgent) {
  const protocol = options.protocol || defaultAgent.protocol;
  const expected = agent?.protocol || defaultAgent.protocol;
  if (protocol === expected) return protocol;
  throw codedError(
    TypeError,
    'ERR_INVALID_PROTOCOL',
    `Protocol "${protocol}" not supported. Expected "${expected}"`,
  );
}

/** `host`, with an IPv6 address in brackets, and `port` unless it is the default. */
export function authority(host, port, defaultPort) {
  const isIPv6 = host.indexOf(':') !== host.lastIndexOf(':') && !host.startsWith('[');
  const name = isIPv6 ? `[${host}]` : host;
  return port && Number(port) !== defaultPort ? `${name}:${port}` : name;
}

export const basicCredentials = (auth) => `Basic ${Buffer.from(auth).toString('base64')}`;

import { isToken } from 'native:http';
import { requireBuiltin } from 'native:loader';
import { defineInterface, fieldsOf } from '../internal/web-idl/interface.js';
import { requireArgumentCount, toByteString, toDictionary } from '../internal/web-idl/undici.js';
import { URL } from '../url/url.js';
import { addBodyMembers, extractBody } from './body.js';
import { HeaderList, Headers, headersOver, listOf } from './headers.js';

const STANDARD_METHOD = /^(DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i;
const FORBIDDEN_METHOD = /^(CONNECT|TRACE|TRACK)$/i;
const SIMPLE_METHOD = /^(GET|HEAD|POST)$/;
/** A hint for browsers, which is checked and not kept. */
const PRIORITIES = ['high', 'low', 'auto'];

export const REFERRER_POLICIES = [
  'no-referrer',
  'no-referrer-when-downgrade',
  'same-origin',
  'origin',
  'strict-origin',
  'origin-when-cross-origin',
  'strict-origin-when-cross-origin',
  'unsafe-url',
];

/** The values that each option may have. The first is its default. */
const CHOICES = {
  mode: ['cors', 'navigate', 'same-origin', 'no-cors'],
  credentials: ['same-origin', 'omit', 'include'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'manual', 'error'],
  referrerPolicy: ['', ...REFERRER_POLICIES],
  duplex: ['half'],
};

const DEFAULTS = {
  ...Object.fromEntries(Object.entries(CHOICES).map(([name, values]) => [name, values[0]])),
  method: 'GET',
  destination: '',
  referrer: 'about:client',
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
};

const SHOWN = [
  'method',
  'url',
  'headers',
  'destination',
  'referrer',
  'referrerPolicy',
  'mode',
  'credentials',
].concat([
  'cache',
  'redirect',
  'integrity',
  'keepalive',
  'isReloadNavigation',
  'isHistoryNavigation',
  'signal',
]);

export function parseURL(text) {
  try {
    return new URL(text);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

function stateForURL(text) {
  const url = parseURL(text);
  if (url.username || url.password) {
    throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${text}`);
  }
  return { ...DEFAULTS, url, headers: new HeaderList(), body: null, signal: null };
}

let hasWarnedOfPatch = false;

function warnOfPatch() {
  if (hasWarnedOfPatch) return;
  hasWarnedOfPatch = true;
  const message =
    'Using `patch` is highly likely to result in a `405 Method Not Allowed`. `PATCH` is much more likely to succeed.';
  process.emitWarning(message, { code: 'UNDICI-FETCH-patch' });
}

function checkedMethod(given) {
  const method = toByteString(given);
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (FORBIDDEN_METHOD.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  if (method === 'patch') warnOfPatch();
  return STANDARD_METHOD.test(method) ? method.toUpperCase() : method;
}

function checkedReferrer(text) {
  try {
    return text && new URL(text).href;
  } catch (cause) {
    throw new TypeError(`Referrer "${text}" is not a valid URL.`, { cause });
  }
}

function checkedChoice(given, choices) {
  const value = `${given}`;
  if (choices.includes(value)) return value;
  const expected = choices.join(', ');
  throw new TypeError(`Request constructor: ${value} is not an accepted type. Expected one of ${expected}.`);
}

function checkedSignal(signal) {
  if (signal === null || typeof signal.addEventListener === 'function') return signal;
  const shown = requireBuiltin('util').inspect(signal);
  throw new TypeError(`RequestInit: Expected signal ("${shown}") to be an instance of AbortSignal.`);
}

function applyOptions(state, init) {
  // As on Node, a request that is made from another does not inherit its referrer.
  state.referrer = DEFAULTS.referrer;
  state.referrerPolicy = DEFAULTS.referrerPolicy;
  for (const name in CHOICES) {
    if (init[name] !== undefined) state[name] = checkedChoice(init[name], CHOICES[name]);
  }
  if (init.priority !== undefined) checkedChoice(init.priority, PRIORITIES);
  if ((init.window ?? null) !== null) throw new TypeError("'window' option 'client' must be null");
  if (state.mode === 'navigate') throw new TypeError('Request constructor: invalid request mode navigate.');
  if (state.cache === 'only-if-cached' && state.mode !== 'same-origin') {
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  }
  if (init.method !== undefined) state.method = checkedMethod(init.method);
  if (state.mode === 'no-cors' && !SIMPLE_METHOD.test(state.method)) {
    throw new TypeError(`'${state.method} is unsupported in no-cors mode.`);
  }
  if (init.referrer !== undefined) state.referrer = checkedReferrer(`${init.referrer}`);
  if (init.integrity !== undefined) state.integrity = `${init.integrity}`;
  if (init.keepalive !== undefined) state.keepalive = Boolean(init.keepalive);
  if (init.dispatcher !== undefined) state.dispatcher = init.dispatcher;
  if (init.signal !== undefined) state.signal = checkedSignal(init.signal);
  state.headers = init.headers === undefined ? state.headers.clone() : listOf(new Headers(init.headers));
}

function applyBody(state, init) {
  const given = init.body ?? null;
  if ((given !== null || state.body) && (state.method === 'GET' || state.method === 'HEAD')) {
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  }
  if (given === null) {
    if (state.body?.isUnusable) {
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    }
    state.body &&= state.body.transfer();
    return;
  }
  const { body, type } = extractBody(given);
  if (!body.source && state.keepalive) throw new TypeError('keepalive');
  if (!body.source && init.duplex === undefined) {
    throw new TypeError('RequestInit: duplex option is required when sending a body.');
  }
  if (type) state.headers.setDefault('content-type', type);
  state.body = body;
}

/** The state of the request that `input` and `init` describe. */
export let describeRequest;
let stateOf;

export class Request {
  #state;
  #headers;
  #signal;

  static {
    stateOf = (request) => request.#state;
    describeRequest = (input, given) => {
      const init = toDictionary(given, 'Request constructor');
      const state =
        Object(input) === input && #state in input ? { ...input.#state } : stateForURL(`${input}`);
      applyOptions(state, init);
      applyBody(state, init);
      if (state.mode === 'no-cors' && state.body && !state.body.source) {
        throw new TypeError('If request is made from ReadableStream, mode should be "same-origin" or "cors"');
      }
      return state;
    };
  }

  constructor(input, init = undefined) {
    requireArgumentCount(arguments.length, 1, 'Request constructor');
    this.#state = describeRequest(input, init);
  }

  get url() {
    return this.#state.url.href;
  }

  get headers() {
    this.#headers ??= headersOver(this.#state.headers, false);
    return this.#headers;
  }

  get signal() {
    this.#signal ??= AbortSignal.any(this.#state.signal ? [this.#state.signal] : []);
    return this.#signal;
  }

  clone() {
    const { body, headers, url } = this.#state;
    if (body?.isUnusable) throw new TypeError('unusable');
    const copy = new Request(url);
    copy.#state = { ...this.#state, headers: headers.clone(), body: body?.clone() ?? null };
    return copy;
  }
}

for (const name in DEFAULTS) {
  Object.defineProperty(Request.prototype, name, {
    configurable: true,
    get() {
      return stateOf(this)[name];
    },
  });
}
addBodyMembers(Request, stateOf);
defineInterface(Request, (request) => fieldsOf(request, SHOWN));

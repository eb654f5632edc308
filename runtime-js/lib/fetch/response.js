import { isFieldValue } from 'native:http';
import { defineInterface, fieldsOf } from '../internal/web-idl/interface.js';
import { requireArgumentCount, toByteString, toDictionary } from '../internal/web-idl/undici.js';
import { addBodyMembers, extractBody } from './body.js';
import { HeaderList, Headers, headersOver, listOf } from './headers.js';
import { parseURL } from './request.js';

export const NULL_BODY_STATUSES = new Set([101, 204, 205, 304]);
export const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

const SHOWN = ['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url'];
const DEFAULTS = { type: 'default', url: '', redirected: false, status: 200, statusText: '' };

function describeResponse(content, given) {
  const init = toDictionary(given, 'Response constructor');
  const status = init.status === undefined ? 200 : init.status & 0xffff;
  const statusText = init.statusText === undefined ? '' : toByteString(init.statusText);
  if (status < 200 || status > 599)
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  if (!isFieldValue(statusText)) throw new TypeError('Invalid statusText');
  if (content && NULL_BODY_STATUSES.has(status)) {
    throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  }
  const headers = init.headers === undefined ? new HeaderList() : listOf(new Headers(init.headers));
  if (content?.type) headers.setDefault('content-type', content.type);
  return { ...DEFAULTS, status, statusText, headers, body: content?.body ?? null, isImmutable: false };
}

/** A response whose headers cannot be changed, unless `state` says so. */
export let responseWith;
let stateOf;

export class Response {
  #state;
  #headers;

  static {
    stateOf = (response) => response.#state;
    responseWith = (state) => {
      const response = new Response();
      Object.assign(response.#state, { isImmutable: true }, state);
      return response;
    };
  }

  constructor(body = null, init = undefined) {
    this.#state = describeResponse(body === null ? null : extractBody(body), init);
  }

  static error() {
    return responseWith({ type: 'error', status: 0 });
  }

  static json(data, init = undefined) {
    requireArgumentCount(arguments.length, 1, 'Response.json');
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return responseWith(describeResponse({ ...extractBody(text), type: 'application/json' }, init));
  }

  static redirect(url, given = 302) {
    requireArgumentCount(arguments.length, 1, 'Response.redirect');
    const headers = HeaderList.fromRaw(['location', parseURL(`${url}`).href]);
    const status = given & 0xffff;
    if (!REDIRECT_STATUSES.has(status)) throw new RangeError(`Invalid status code ${status}`);
    return responseWith({ status, headers });
  }

  get ok() {
    return this.#state.status >= 200 && this.#state.status < 300;
  }

  get headers() {
    this.#headers ??= headersOver(this.#state.headers, this.#state.isImmutable);
    return this.#headers;
  }

  clone() {
    const { body, headers } = this.#state;
    if (body?.isUnusable) throw new TypeError('Response.clone: Body has already been consumed.');
    return responseWith({ ...this.#state, headers: headers.clone(), body: body?.clone() ?? null });
  }
}

for (const name in DEFAULTS) {
  Object.defineProperty(Response.prototype, name, {
    configurable: true,
    get() {
      return stateOf(this)[name];
    },
  });
}
addBodyMembers(Response, stateOf);
defineInterface(Response, (response) => fieldsOf(response, SHOWN));

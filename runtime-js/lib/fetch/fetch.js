// What `fetch` does with a request: its scheme, its redirects, and how much of the response its mode shows.

import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { requireArgumentCount } from '../internal/web-idl/undici.js';
import { URL } from '../url/url.js';
import { HeaderList } from './headers.js';
import { referrerFor } from './referrer.js';
import { describeRequest, REFERRER_POLICIES } from './request.js';
import { REDIRECT_STATUSES, responseWith } from './response.js';

const MAX_REDIRECTS = 20;
const BODY_HEADERS = [
  'content-encoding',
  'content-language',
  'content-length',
  'content-location',
  'content-type',
];
const ORIGIN_BOUND_HEADERS = ['authorization', 'cookie', 'host', 'proxy-authorization'];
const PROXY_AUTHENTICATION_REQUIRED = 407;

const isHttp = (url) => url.protocol === 'http:' || url.protocol === 'https:';

/** The last policy in the header that is known, so that servers can list fallbacks first. */
function referrerPolicyIn(headers) {
  const listed = headers.get('referrer-policy')?.split(',') ?? [];
  return listed.map((policy) => policy.trim()).findLast((policy) => REFERRER_POLICIES.includes(policy));
}

function redirectTarget(request, location) {
  // Servers send UTF-8 here, though the bytes of a header are read as Latin-1.
  const url = new URL(Buffer.from(location, 'latin1').toString(), request.url);
  if (!isHttp(url)) throw new Error('URL scheme must be a HTTP(S) scheme');
  if (request.mode === 'cors' && (url.username || url.password)) {
    throw new Error('cross origin not allowed for request mode "cors"');
  }
  if (request.mode === 'same-origin' && url.origin !== request.url.origin) {
    throw new Error('request mode cannot be "same-origin"');
  }
  return url;
}

/** The request that follows `request` after a redirect. */
function redirected(request, { status, headers }) {
  const url = redirectTarget(request, headers.get('location'));
  if (status !== 303 && request.body && !request.body.source)
    throw new Error('a streamed body cannot be sent again');

  const next = { ...request, url, body: request.body?.source ? request.body.clone() : null };
  next.referrerPolicy = referrerPolicyIn(headers) ?? request.referrerPolicy;
  const { method } = request;
  const becomesGet =
    status === 303 ? method !== 'GET' && method !== 'HEAD' : status < 303 && method === 'POST';
  if (becomesGet) Object.assign(next, { method: 'GET', body: null });
  for (const name of becomesGet ? BODY_HEADERS : []) next.headers.delete(name);
  for (const name of url.origin === request.url.origin ? [] : ORIGIN_BOUND_HEADERS) next.headers.delete(name);
  return next;
}

function isFinal({ redirect }, { status, headers }) {
  if (status === PROXY_AUTHENTICATION_REQUIRED) return false;
  if (!REDIRECT_STATUSES.has(status) || redirect === 'manual') return true;
  return redirect === 'follow' && !headers.has('location');
}

async function followRedirects(first) {
  const { exchange } = load('fetch/network.js');
  let type = 'basic';
  for (let request = first, count = 0; ; count++) {
    // What one hop has trimmed from the referrer, the next does not get back.
    request.referrer = referrerFor(request);
    if (request.url.origin !== first.url.origin) type = request.mode === 'no-cors' ? 'opaque' : 'cors';
    const { discard, ...response } = await exchange(request);
    if (isFinal(request, response)) {
      const whole = { ...response, type, url: request.url, redirected: count > 0 };
      if (type !== 'opaque') return whole;
      discard();
      return { ...whole, status: 0, statusText: '', headers: new HeaderList(), body: null };
    }
    discard();
    if (response.status === PROXY_AUTHENTICATION_REQUIRED) throw new Error('proxy authentication required');
    if (request.redirect === 'error') throw new Error('unexpected redirect');
    if (count === MAX_REDIRECTS) throw new Error('redirect count exceeded');
    request = redirected(request, response);
  }
}

async function obtain(request) {
  const { url, method, integrity } = request;
  const response = isHttp(url)
    ? await followRedirects(request)
    : { ...load('fetch/local.js').readLocal(request), type: 'basic', url };
  if (method === 'HEAD') response.body = null;
  if (integrity) response.body = await load('fetch/integrity.js').verified(response.body, integrity);
  return responseWith({ ...response, url: response.url.href.split('#', 1)[0] });
}

export async function fetchResource(input, init, argumentCount) {
  requireArgumentCount(argumentCount, 1, 'globalThis.fetch');
  const request = describeRequest(input, init);
  const { signal } = request;
  if (signal?.aborted) throw signal.reason;
  try {
    return await obtain(request);
  } catch (cause) {
    throw signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause });
  }
}

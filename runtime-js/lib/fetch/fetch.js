// What `fetch` does with a request: its scheme, its redirects, and the check of its integrity.

import { load, requireBuiltin } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { notImplemented } from '../internal/errors.js';
import { URL } from '../url/url.js';
import { Body } from './body.js';
import { describeRequest } from './request.js';
import { REDIRECT_STATUSES, responseWith } from './response.js';
import { requireArguments } from './webidl.js';

const MAX_REDIRECTS = 20;
const BODY_HEADERS = [
  'content-encoding',
  'content-language',
  'content-length',
  'content-location',
  'content-type',
];
const ORIGIN_BOUND_HEADERS = ['authorization', 'cookie', 'host', 'proxy-authorization'];
const DIGESTS_BY_STRENGTH = ['sha512', 'sha384', 'sha256'];

const isHttp = (url) => url.protocol === 'http:' || url.protocol === 'https:';

/** The request that follows `request` after a redirect to `location`. */
function redirected(request, status, location) {
  // Servers send UTF-8 here, though the bytes of a header are read as Latin-1.
  const url = new URL(Buffer.from(location, 'latin1').toString(), request.url);
  if (!isHttp(url)) throw new Error('URL scheme must be a HTTP(S) scheme');
  if (url.username || url.password) throw new Error('cross origin not allowed for request mode "cors"');
  if (status !== 303 && request.body && !request.body.source)
    throw new Error('a streamed body cannot be sent again');

  const next = { ...request, url, body: request.body?.source ? request.body.clone() : null };
  const becomesGet = status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST';
  if (becomesGet) Object.assign(next, { method: 'GET', body: null });
  for (const name of becomesGet ? BODY_HEADERS : []) next.headers.delete(name);
  for (const name of url.origin === request.url.origin ? [] : ORIGIN_BOUND_HEADERS) next.headers.delete(name);
  return next;
}

async function followRedirects(first) {
  const { exchange } = load('fetch/network.js');
  for (let request = first, count = 0; ; count++) {
    const { discard, ...response } = await exchange(request);
    const location = response.headers.get('location');
    const isFinal = request.redirect === 'manual' || (location === null && request.redirect === 'follow');
    if (isFinal || !REDIRECT_STATUSES.has(response.status)) {
      return { ...response, url: request.url, redirected: count > 0 };
    }
    discard();
    if (request.redirect === 'error') throw new Error('unexpected redirect');
    if (count === MAX_REDIRECTS) throw new Error('redirect count exceeded');
    request = redirected(request, response.status, location);
  }
}

/** Reads the whole body, and gives it back if the strongest kind of digest in `integrity` matches. */
async function verified(body, integrity) {
  const entries = integrity.split(/\s+/).map((entry) => /^(sha\d+)-([^?]*)/i.exec(entry) ?? []);
  const algorithm = DIGESTS_BY_STRENGTH.find((name) =>
    entries.some((entry) => entry[1]?.toLowerCase() === name),
  );
  if (!algorithm) return body;
  const source = await body?.readAll();
  const digest = source && requireBuiltin('crypto').createHash(algorithm).update(source).digest();
  if (entries.some((entry) => entry[2] && digest?.equals(Buffer.from(entry[2], 'base64'))))
    return new Body({ source });
  throw new Error('integrity mismatch');
}

async function obtain(request) {
  const response = isHttp(request.url)
    ? await followRedirects(request)
    : { ...load('fetch/local.js').readLocal(request), url: request.url };
  if (request.integrity) response.body = await verified(response.body, request.integrity);
  const type = response.url.origin === request.url.origin ? 'basic' : 'cors';
  return responseWith({ ...response, type, url: response.url.href.split('#', 1)[0] });
}

export async function fetchResource(input, init, argumentCount) {
  requireArguments(argumentCount, 1, 'globalThis.fetch');
  const request = describeRequest(input, init);
  if (request.dispatcher) throw notImplemented('The "dispatcher" option of fetch');
  const { signal } = request;
  if (signal?.aborted) throw signal.reason;
  try {
    return await obtain(request);
  } catch (cause) {
    throw signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause });
  }
}

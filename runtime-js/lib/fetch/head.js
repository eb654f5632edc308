// The header fields that `fetch` sends for a request.

import { isFieldValue, isToken } from 'native:http';
import { invalidHeader, unsupportedHeader } from './errors.js';
import { addDefaultHeaders } from './origins.js';

const EXPECTS_BODY = /^(POST|PUT|PATCH|QUERY|PROPFIND|PROPPATCH)$/;
/** These describe the connection, which is not the program's to frame. */
const REFUSED_HEADERS = ['transfer-encoding', 'keep-alive', 'upgrade'];
const CONDITIONS = ['if-match', 'if-modified-since', 'if-none-match', 'if-range', 'if-unmodified-since'];

function checkHeaders(headers) {
  const refused = REFUSED_HEADERS.find((name) => headers.has(name));
  if (refused) throw invalidHeader(refused);
  if (headers.has('expect')) throw unsupportedHeader('expect');
  for (const [name, value] of headers.asWritten()) if (!isFieldValue(value)) throw invalidHeader(name);
}

function connectionOf({ headers, method }) {
  const given = headers.get('connection')?.toLowerCase().split(',') ?? [];
  const options = given.map((option) => option.trim());
  if (!options.every((option) => isToken(option))) throw invalidHeader('connection');
  // Some servers send a body in answer to HEAD, which would pass for the next response.
  return options.includes('close') || method === 'HEAD' ? 'close' : 'keep-alive';
}

/** Undefined for a stream of unknown length. */
function lengthOf({ headers, body }) {
  if (!headers.has('content-length')) return body ? body.length : 0;
  const declared = Number.parseInt(headers.get('content-length'), 10);
  if (!(declared >= 0)) throw invalidHeader('content-length');
  return body ? declared : 0;
}

/** There is no cache here, so the mode only speaks to those on the way. */
function addCacheHeaders(headers, mode) {
  const isConditional = mode === 'default' && CONDITIONS.some((name) => headers.has(name));
  if (mode === 'no-cache') headers.setDefault('cache-control', 'max-age=0');
  if (mode === 'no-store' || mode === 'reload' || isConditional) {
    headers.setDefault('pragma', 'no-cache');
    headers.setDefault('cache-control', 'no-cache');
  }
}

function addStandardHeaders(headers, request) {
  addDefaultHeaders(headers, request.url, request.mode);
  if (request.referrer) headers.append('referer', request.referrer);
  addCacheHeaders(headers, request.cache);
}

/** The headers as a dispatcher takes them. It checks them, and frames the message itself. */
export function dispatchedHeadOf(request) {
  const headers = request.headers.clone();
  const { body, method } = request;
  headers.delete('host');
  addStandardHeaders(headers, request);
  const length = body ? body.length : EXPECTS_BODY.test(method) ? 0 : undefined;
  if (length !== undefined) headers.setDefault('content-length', `${length}`);
  return Object.fromEntries(headers.asWritten());
}

/** @returns {{ pairs: [string, string][], length: number | undefined }} */
export function headOf(request) {
  checkHeaders(request.headers);
  const [connection, length] = [connectionOf(request), lengthOf(request)];
  const headers = request.headers.clone();
  for (const name of ['host', 'connection', 'content-length']) headers.delete(name);

  addStandardHeaders(headers, request);
  if (length === undefined) headers.set('transfer-encoding', 'chunked');
  else if (length !== 0 || EXPECTS_BODY.test(request.method)) headers.set('content-length', `${length}`);
  return { pairs: [['connection', connection], ...headers.asWritten()], length };
}

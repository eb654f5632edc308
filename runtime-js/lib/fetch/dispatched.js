// Requests through a dispatcher, with the options and the handler that Node 24 gives one.

import { Buffer } from '../buffer/buffer.js';
import { DOMException } from '../internal/dom-exception.js';
import { Readable } from '../stream/readable.js';
import { Body } from './body.js';
import { Download } from './download.js';
import { dispatchedHeadOf } from './head.js';
import { HeaderList } from './headers.js';
import { targetOf } from './origins.js';
import { NULL_BODY_STATUSES } from './response.js';

/** @param {(Buffer | string | Buffer[])[]} raw Names and values in turn. */
function listFrom(raw) {
  const list = new HeaderList();
  for (let i = 0; i < raw.length; i += 2) {
    for (const value of [raw[i + 1]].flat()) list.append(raw[i].toString('latin1'), value.toString('latin1'));
  }
  return list;
}

/** What `Download` needs of an `IncomingMessage`. */
class DispatchedBody extends Readable {
  complete = false;

  constructor(resume, abort) {
    super({
      read: () => resume?.(),
      destroy: (error, callback) => {
        if (!this.complete) abort(new DOMException('The operation was aborted.', 'AbortError'));
        callback(error);
      },
    });
  }

  _dump() {
    this.removeAllListeners('data').resume();
  }
}

/** Starts a dispatch. Gives what aborts it, which may be called before the dispatcher has offered a way. */
function dispatch(dispatcher, url, options, handler) {
  let abort;
  let aborted;
  const onConnect = (offered) => {
    abort = offered;
    if (aborted) abort(aborted.reason);
  };
  const origin = url.origin.replace(/^ws/, 'http');
  try {
    dispatcher.dispatch(
      { path: targetOf(url), origin, ...options, maxRedirections: 0 },
      { onConnect, onResponseStarted() {}, ...handler },
    );
  } catch (error) {
    process.nextTick(handler.onError, error);
  }
  return (reason) => {
    if (aborted) return;
    aborted = { reason };
    abort?.(reason);
  };
}

async function* chunksOf(supply) {
  let isSpent = false;
  try {
    for (let chunk = await supply.next(); chunk !== undefined; chunk = await supply.next()) yield chunk;
    isSpent = true;
  } finally {
    // The exchange has its own outcome, so a source that fails to cancel has nothing to add.
    if (!isSpent) Promise.try(() => supply.cancel()).catch(() => {});
  }
}

/** A mock matches a body against what the program gave. */
function contentFor(dispatcher, body) {
  if (!body) return null;
  if (!dispatcher.isMockActive) return chunksOf(body.take());
  return (body.given ?? body.source) || body.stream;
}

/** A dispatcher gives up with an AbortError, as when a proxy refuses a tunnel. That is not the program's abort. */
function causeFrom(error) {
  if (error?.name !== 'AbortError') return error;
  return Object.assign(new DOMException('Request was cancelled.'), { cause: error });
}

/** Sends `request`, and resolves when the head of its response has arrived. */
export function attempt(request, dispatcher) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const { url, method, signal } = request;
  if (signal?.aborted) throw signal.reason;
  let incoming;
  let download;
  let abort;

  const fail = (error) => {
    signal?.removeEventListener('abort', onAbort);
    reject(error);
    download?.fail(signal?.aborted ? signal.reason : new TypeError('terminated', { cause: error }));
  };
  const stop = (error) => {
    fail(error);
    abort?.(error);
  };
  const onAbort = () => stop(signal.reason);

  const handler = {
    onHeaders(status, raw, resume, statusText = '') {
      if (status < 200) return true;
      const headers = listFrom(raw);
      if (method !== 'HEAD' && !NULL_BODY_STATUSES.has(status)) {
        incoming = new DispatchedBody(resume, (reason) => abort(reason));
        download = new Download(incoming, headers.get('content-encoding'), stop, signal);
      }
      const body = download ? new Body({ supply: download }) : null;
      resolve({ status, statusText, headers, body, discard: () => download?.cancel() });
      return true;
    },
    onData: (chunk) => incoming?.push(Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk)) ?? true,
    onComplete() {
      signal?.removeEventListener('abort', onAbort);
      if (!incoming) return;
      incoming.complete = true;
      incoming.push(null);
    },
    onError(error) {
      // A body that the program has cancelled has not failed.
      if (incoming?.destroyed) signal?.removeEventListener('abort', onAbort);
      else fail(download ? error : causeFrom(error));
    },
  };
  const headers = dispatchedHeadOf(request);
  signal?.addEventListener('abort', onAbort);
  abort = dispatch(dispatcher, url, { method, body: contentFor(dispatcher, request.body), headers }, handler);
  return promise;
}

/** As `upgrade` of `websocket/handshake.js`. */
export function upgrade(dispatcher, url, headers, onUpgrade, onFailure) {
  const options = {
    method: 'GET',
    body: null,
    headers: Object.fromEntries(headers.asWritten()),
    upgrade: 'websocket',
  };
  // A dispatcher may answer at once, and nobody listens to the socket yet.
  const fail = (error) => process.nextTick(onFailure, error);
  const abort = dispatch(dispatcher, url, options, {
    onUpgrade: (status, raw, socket) =>
      process.nextTick(
        onUpgrade,
        { status, statusText: 'Switching Protocols', headers: listFrom(raw) },
        socket,
      ),
    onHeaders(status) {
      if (status >= 200) process.nextTick(() => giveUp(new Error(`Unexpected status ${status}`)));
      return true;
    },
    onData: () => true,
    onComplete() {},
    onError: fail,
  });
  const giveUp = (reason = new Error('The connection was closed before it was established.')) => {
    fail(reason);
    abort(reason);
  };
  return giveUp;
}

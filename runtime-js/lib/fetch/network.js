// One HTTP exchange of `fetch`.

import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { Body } from './body.js';
import { chooseDispatcher } from './dispatcher.js';
import { Download } from './download.js';
import { lengthMismatch, silence, socketFault, translate } from './errors.js';
import { headOf } from './head.js';
import { HeaderList } from './headers.js';
import { openRequest, reportFailure } from './origins.js';
import { NULL_BODY_STATUSES } from './response.js';

/** How long a server may send nothing, before its headers or within its body. */
const SILENCE_TIMEOUT_MS = 300_000;
const CONNECT_TIMEOUT_MS = 10_000;
/** The server will not answer for this origin on this connection. */
const MISDIRECTED = 421;

async function upload(supply, outgoing, length) {
  let wake;
  let isClosed = false;
  let sent = 0;
  outgoing.on('drain', () => wake?.());
  outgoing.once('close', async () => {
    isClosed = true;
    wake?.();
    // The exchange has its own outcome, so a source that fails to cancel has nothing to add.
    if (!outgoing.finished) await Promise.try(() => supply.cancel(outgoing.errored)).catch(() => {});
  });
  for (let chunk = await supply.next(); chunk !== undefined && !isClosed; chunk = await supply.next()) {
    sent += Buffer.byteLength(chunk);
    if (sent > length) throw lengthMismatch();
    if (outgoing.write(chunk)) continue;
    await new Promise((resolve) => {
      wake = resolve;
    });
  }
  if (isClosed) return;
  if (sent < length) throw lengthMismatch();
  outgoing.end();
}

function watchSilence(outgoing, stop) {
  outgoing.setTimeout(SILENCE_TIMEOUT_MS, () => {
    // A socket that is paused is waiting for the program, not for the server.
    if (!outgoing.socket.isPaused()) {
      stop(silence(outgoing));
      return;
    }
    outgoing.timeoutCb = null;
    watchSilence(outgoing, stop);
  });
}

/** Sends `request`, and resolves when the head of its response has arrived. */
function attempt(request) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const { url, method, body, signal } = request;
  if (signal?.aborted) throw signal.reason;
  const { pairs, length } = headOf(request);
  const outgoing = openRequest(url, method, pairs, CONNECT_TIMEOUT_MS);
  let download;

  const stop = (error) => {
    reject(error);
    reportFailure(outgoing, error);
    if (download)
      download.fail(signal?.aborted ? signal.reason : new TypeError('terminated', { cause: error }));
    outgoing.destroy();
  };
  const onAbort = () => stop(signal.reason);
  signal?.addEventListener('abort', onAbort);

  const onError = (error) => {
    // Whatever follows a complete response costs only its connection.
    if (!outgoing.res?.complete) stop(translate(error, outgoing));
  };
  outgoing.maxHeadersCount = 0;
  watchSilence(outgoing, stop);
  outgoing.on('error', onError);
  outgoing.on('close', () => signal?.removeEventListener('abort', onAbort));
  outgoing.on('continue', () => stop(socketFault('bad response')));
  outgoing.on('upgrade', (_incoming, socket) => {
    socket.destroy();
    stop(socketFault('bad upgrade'));
  });
  outgoing.on('response', (incoming) => {
    const status = incoming.statusCode;
    const statusText = Buffer.from(incoming.statusMessage, 'latin1').toString();
    const headers = HeaderList.fromRaw(incoming.rawHeaders);
    incoming.on('error', onError);
    if (status < 200) {
      stop(socketFault('bad response'));
      return;
    }
    if (status === MISDIRECTED) outgoing.shouldKeepAlive = false;
    if (method === 'HEAD' || NULL_BODY_STATUSES.has(status)) {
      incoming.resume();
    } else {
      download = new Download(incoming, headers.get('content-encoding'), stop, signal);
    }
    const discard = () => download?.cancel();
    resolve({ status, statusText, headers, body: download ? new Body({ supply: download }) : null, discard });
  });

  if (!body) outgoing.end();
  else if (body.source instanceof Uint8Array && body.length === length) outgoing.end(body.source);
  else upload(body.take(), outgoing, length).catch(stop);
  return promise;
}

/** Like `attempt`, through a dispatcher if there is one. A misdirected request gets a second try. */
export async function exchange(request) {
  const dispatcher = chooseDispatcher(request.dispatcher);
  const send = dispatcher ? load('fetch/dispatched.js').attempt : attempt;
  const response = await send(request, dispatcher);
  if (response.status !== MISDIRECTED || (request.body && !request.body.source)) return response;
  response.discard();
  return send({ ...request, body: request.body?.clone() ?? null }, dispatcher);
}

// One HTTP exchange of `fetch`.

import { Body } from './body.js';
import { Download } from './download.js';
import { lengthMismatch, silence, translate } from './errors.js';
import { HeaderList } from './headers.js';
import { addDefaultHeaders, openRequest } from './origins.js';
import { NULL_BODY_STATUSES } from './response.js';

/** How long a server may send nothing, before its headers or within its body. */
const SILENCE_TIMEOUT_MS = 300_000;
const CONNECT_TIMEOUT_MS = 10_000;
const EXPECTS_BODY = /^(POST|PUT|PATCH)$/;
/** These describe the connection, which is not the program's to frame. */
const REFUSED_HEADERS = ['transfer-encoding', 'keep-alive', 'upgrade', 'expect'];

function referrerOf({ referrer, referrerPolicy: policy, url }) {
  if (!/^https?:/.test(referrer) || policy === 'no-referrer') return undefined;
  const from = new URL(referrer);
  const [origin, whole] = [`${from.origin}/`, from.origin + from.pathname + from.search];
  const isDowngrade = from.protocol === 'https:' && url.protocol !== 'https:';
  if (policy === 'unsafe-url') return whole;
  if (policy === 'origin') return origin;
  if (from.origin === url.origin) return policy === 'strict-origin' ? origin : whole;
  if (policy === 'origin-when-cross-origin') return origin;
  if (isDowngrade || policy === 'same-origin') return undefined;
  return policy === 'no-referrer-when-downgrade' ? whole : origin;
}

/** The head of `request`, and the length that it declares, if any. */
function headOf(request) {
  const { body, method, cache } = request;
  const headers = request.headers.clone();
  const refused = REFUSED_HEADERS.find((name) => headers.has(name));
  if (refused) throw Object.assign(new Error(`invalid ${refused} header`), { code: 'UND_ERR_INVALID_ARG' });
  const connection = headers.get('connection')?.toLowerCase() === 'close' ? 'close' : 'keep-alive';
  const declared = headers.has('content-length') ? Number(headers.get('content-length')) : undefined;
  const length = body ? (declared ?? body.length) : 0;
  for (const name of ['host', 'connection', 'content-length']) headers.delete(name);

  addDefaultHeaders(headers, request.url, request.mode);
  const referrer = referrerOf(request);
  if (referrer) headers.setDefault('referer', referrer);
  if (cache === 'no-cache') headers.setDefault('cache-control', 'max-age=0');
  if (cache === 'no-store' || cache === 'reload') {
    headers.setDefault('pragma', 'no-cache');
    headers.setDefault('cache-control', 'no-cache');
  }
  if (length === undefined) headers.set('transfer-encoding', 'chunked');
  else if (length !== 0 || EXPECTS_BODY.test(method)) headers.set('content-length', `${length}`);
  return { pairs: [['connection', connection], ...headers.asWritten()], length };
}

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
  for (let chunk = await supply.next(); chunk && !isClosed; chunk = await supply.next()) {
    sent += chunk.length;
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

/** Sends `request`, and resolves when the head of its response has arrived. */
export function exchange(request) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const { url, method, body, signal } = request;
  if (signal?.aborted) throw signal.reason;
  const { pairs, length } = headOf(request);
  const outgoing = openRequest(url, method, pairs, CONNECT_TIMEOUT_MS);
  let download;

  const stop = (error) => {
    reject(error);
    if (download)
      download.fail(signal?.aborted ? signal.reason : new TypeError('terminated', { cause: error }));
    outgoing.destroy();
  };
  const onAbort = () => stop(signal.reason);
  signal?.addEventListener('abort', onAbort);

  const onSilence = () => {
    // A socket that is paused is waiting for the program, not for the server.
    if (!outgoing.socket.isPaused()) stop(silence(outgoing));
  };
  outgoing.setTimeout(SILENCE_TIMEOUT_MS, onSilence);
  outgoing.on('error', (error) => stop(translate(error)));
  outgoing.on('close', () => signal?.removeEventListener('abort', onAbort));
  outgoing.on('response', (incoming) => {
    const { statusCode: status, statusMessage: statusText } = incoming;
    const headers = HeaderList.fromRaw(incoming.rawHeaders);
    incoming.on('error', (error) => stop(translate(error)));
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

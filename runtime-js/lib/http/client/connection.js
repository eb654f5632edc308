// A client's use of a socket, from the moment a request gets it until it is closed or given back.

import { currentFrame, setFrame } from 'native:async_context';
import { close, finish } from 'native:http';
import { load } from 'native:loader';
import { channel } from '../../diagnostics_channel/channel.js';
import { connectionReset } from '../../net/errors.js';
import { debug } from '../debug.js';
import { parseError } from '../errors.js';
import { completeMessage, IncomingMessage, readStart, setVersion } from '../incoming.js';
import { bindSocket, markClosed } from '../outgoing/message.js';
import { notifyDrain } from '../outgoing/wire.js';
import { feed, KEEP_ALIVE, LEAVE_HTTP, parserFor, READ_BODY, SKIP_BODY, WANTS_UPGRADE } from '../parser.js';
import { kEarlyError, kFrame, kHeaderLines, kTiming, kIsFetch } from '../symbols.js';
import { reportAnswered } from '../timing.js';

const requestError = channel('http.client.request.error');
const responseFinish = channel('http.client.response.finish');

const kClientConnection = Symbol('clientConnection');

const hangUp = () => connectionReset('socket hang up');

export function failRequest(request, error) {
  debug?.('%s %s failed: %s', request.method, request.path, error.message);
  if (requestError.hasSubscribers && !request[kIsFetch]) requestError.publish({ request, error });
  request.emit('error', error);
}

function closeRequest(request) {
  markClosed(request);
  request.emit('close');
}

/** A socket outlives the async context in which it was opened, so its events run in their request's. */
function inFrameOf(request, action, target, argument) {
  const outer = currentFrame();
  setFrame(request[kFrame]);
  try {
    action.call(target, argument);
  } finally {
    setFrame(outer);
  }
}

/** Passes the next timeout of the request's socket on to the request. */
export function watchTimeout(request) {
  if (request.timeoutCb) return;
  request.timeoutCb = () => inFrameOf(request, request.emit, request, 'timeout');
  if (request.socket) request.socket.once('timeout', request.timeoutCb);
  else request.once('socket', (socket) => socket.once('timeout', request.timeoutCb));
}

/** Programs know this object as `request.parser`. It is the `Sink` of the native parser. */
class ClientConnection {
  request = null;
  reader = null;
  /** The response that is being parsed, which may be an interim one. */
  incoming = null;
  isHeldByBody = false;
  isEnding = false;

  constructor(socket) {
    this.socket = socket;
  }

  begin(request) {
    const { socket } = this;
    this.request = request;
    this.reader = parserFor('response', request);
    bindSocket(request, socket);
    request.parser = this;
    socket.parser = this;
    socket.on('data', listeners.data).on('end', listeners.end);
    socket.on('close', listeners.close).on('drain', listeners.drain);
    if (request.timeout !== undefined || request.agent?.options?.timeout) watchTimeout(request);
    request.emit('socket', socket);
    request._flush();
  }

  stopParsing() {
    if (!this.reader) return;
    close(this.reader);
    this.reader = null;
    this.incoming = null;
    this.request.parser = null;
    this.socket.parser = null;
    this.socket.removeListener('data', listeners.data).removeListener('end', listeners.end);
  }

  /** Leaves nothing of this request on the socket. */
  detach() {
    const { request, socket } = this;
    this.stopParsing();
    for (const event of ['close', 'error', 'drain', 'timeout'])
      socket.removeListener(event, listeners[event]);
    if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
    this.request = null;
  }

  /** No more input will come, which completes a body that runs until then. */
  endInput() {
    this.isEnding = true;
    if (this.reader) finish(this.reader, this);
    this.isEnding = false;
    this.stopParsing();
  }

  fail(error) {
    this.socket._hadError = true;
    failRequest(this.request, error);
  }

  onHead(traits, lines, status, reason, version) {
    const { request, socket } = this;
    if (request.res) {
      // A second response to one request: nothing on this connection can be trusted.
      this.stopParsing();
      socket.destroy();
      return SKIP_BODY;
    }
    const response = new IncomingMessage(socket);
    setVersion(response, version);
    response.statusCode = status;
    response.statusMessage = reason;
    response.joinDuplicateHeaders = request.joinDuplicateHeaders;
    response.upgrade = (traits & WANTS_UPGRADE) !== 0 || request.method === 'CONNECT';
    response[kHeaderLines] = lines;
    this.incoming = response;
    debug?.('%s %s got status %d', request.method, request.path, status);

    if (!response.upgrade && status >= 100 && status < 200 && status !== 101) {
      this.announceInterim(response);
      return SKIP_BODY;
    }
    request.res = response;
    if (response.upgrade) return LEAVE_HTTP;
    if (!(traits & KEEP_ALIVE)) request.shouldKeepAlive = false;
    if (request[kTiming]) reportAnswered(request, response);
    if (responseFinish.hasSubscribers && !request[kIsFetch]) responseFinish.publish({ request, response });

    response.req = request;
    response.on('end', () => this.onResponseRead(request));
    socket.on('timeout', listeners.timeout);
    if (request.aborted || !request.emit('response', response)) response._dump();
    return request.method === 'HEAD' ? SKIP_BODY : READ_BODY;
  }

  announceInterim(response) {
    const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor } = response;
    const version = { httpVersion, httpVersionMajor, httpVersionMinor };
    const { headers, rawHeaders } = response;
    const { request } = this;
    if (statusCode === 100) request.emit('continue');
    request.emit('information', { statusCode, statusMessage, ...version, headers, rawHeaders });
  }

  onBody(chunk) {
    const response = this.incoming;
    if (response._dumped || response.push(chunk)) return;
    this.isHeldByBody = true;
    this.socket.pause();
  }

  onEnd(trailers) {
    completeMessage(this.incoming, trailers);
    if (this.isHeldByBody) readStart(this.socket);
    this.isHeldByBody = false;
  }

  onUpgrade(head) {
    const { request, socket } = this;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (request.listenerCount(event) === 0) {
      this.stopParsing();
      socket.destroy();
      return;
    }
    this.detach();
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    socket._httpMessage = null;
    socket.readableFlowing = null;
    request.emit(event, request.res, socket, head);
    closeRequest(request);
  }

  onFault(code, reason, bytesParsed, packet) {
    // A response that is cut short is reported as aborted, when the socket closes.
    if (this.isEnding) return;
    this.stopParsing();
    this.socket.destroy();
    this.fail(parseError(code, reason, bytesParsed, packet));
  }

  onResponseRead(request) {
    if (request !== this.request) return;
    const { socket } = this;
    request._ended = true;
    socket.removeListener('timeout', listeners.timeout);
    if (!request.shouldKeepAlive) {
      if (socket.writable && socket.destroySoon) socket.destroySoon();
      else if (socket.writable) socket.end();
    } else if (request.writableFinished) {
      this.giveBack(request);
    } else {
      request.once('finish', () => this.giveBack(request));
    }
  }

  giveBack(request) {
    const { socket } = this;
    if (request !== this.request || request.res.aborted || (request.destroyed && socket.destroyed)) return;
    if (request.timeoutCb) socket.setTimeout?.(0);
    this.detach();
    request.timeoutCb = null;
    request.destroyed = true;
    // Destroying the response must not reach a socket that another request has by then.
    request.res.socket = null;
    process.nextTick(closeAndFree, request, socket);
  }

  onSocketData(chunk) {
    feed(this.reader, this, chunk);
    if (this.request?.res?.complete) this.stopParsing();
  }

  onSocketEnd() {
    if (!this.request.res && !this.socket._hadError) this.fail(hangUp());
    this.endInput();
    this.socket.destroy();
  }

  onSocketError(error) {
    this.fail(error);
    this.endInput();
  }

  onSocketClose() {
    const { request, socket } = this;
    const response = request.res;
    request.destroyed = true;
    if (response && !response.complete) response.destroy(connectionReset('aborted'));
    else if (!response && !socket._hadError) this.fail(hangUp());
    closeRequest(request);
    request.outputData = null;
    this.stopParsing();
  }
}

function closeAndFree(request, socket) {
  closeRequest(request);
  socket.emit('free');
}

function relay(method) {
  return function (argument) {
    const connection = this[kClientConnection];
    if (connection.request) inFrameOf(connection.request, method, connection, argument);
  };
}

const listeners = {
  data: relay(ClientConnection.prototype.onSocketData),
  end: relay(ClientConnection.prototype.onSocketEnd),
  error: relay(ClientConnection.prototype.onSocketError),
  close: relay(ClientConnection.prototype.onSocketClose),
  drain: relay(function () {
    notifyDrain(this.request);
  }),
  timeout: relay(function () {
    this.request.res?.emit('timeout');
  }),
};

/** Ends a request that was destroyed, or found no socket, before it could start. */
function abandon(request, socket, error) {
  const report = (cause) => {
    const reason = cause ?? (request.aborted ? undefined : hangUp());
    request.destroyed = true;
    if (reason && !socket?._hadError) failRequest(request, reason);
    closeRequest(request);
  };
  const cause = error ?? request[kEarlyError];
  if (!socket) {
    report(cause);
  } else if (!error && request.agent && !socket.destroyed) {
    socket.emit('free');
    report(cause);
  } else {
    socket.destroy(cause);
    load('stream/finished.js').finished(socket, (socketError) => {
      report(socketError?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? cause : (socketError ?? cause));
    });
  }
}

function takeUpSocket(request, socket, error) {
  if (!error && !request.destroyed) {
    socket[kClientConnection].begin(request);
    return;
  }
  if (!error) socket?.[kClientConnection].detach();
  abandon(request, socket, error);
}

/** Gives `request` its socket, or the reason why there is none, on the next tick. */
export function offerSocket(request, socket, error) {
  if (socket && !error) {
    socket[kClientConnection] ??= new ClientConnection(socket);
    socket[kClientConnection].request = request;
    socket._httpMessage = request;
    socket.on('error', listeners.error);
  }
  inFrameOf(request, () => process.nextTick(takeUpSocket, request, socket, error));
}

// One connection of a server: its requests, and its responses in the order in which they must leave.

import { areRequestsWatched, close, consume, noteAnswered } from 'native:http';
import { channel, wasAnyActive } from '../../diagnostics_channel/channel.js';
import { capturesByDefault } from '../../events/emitter.js';
import { connectionReset } from '../../net/errors.js';
import { Socket } from '../../net/socket.js';
import { startEntry, wasAnyRecorded } from '../../perf_hooks/node-entries.js';
import { debug } from '../debug.js';
import { parseError } from '../errors.js';
import {
  completeMessage,
  createDormant,
  IncomingMessage,
  isUnwatched,
  readStart,
  setVersion,
} from '../incoming.js';
import {
  DECLARES_BODY,
  HAS_EXPECTATION,
  HAS_HOST,
  KEEP_ALIVE,
  LEAVE_HTTP,
  parserFor,
  READ_BODY,
  WANTS_UPGRADE,
} from '../parser.js';
import {
  kConnection,
  kConnections,
  kHeaderLines,
  kHighWaterMark,
  kIncomingMessage,
  kNextResponse,
  kRejectBodyWrites,
  kServerResponse,
  kSkipEmptyBodies,
  kTiming,
  kUniqueHeaders,
} from '../symbols.js';
import { reportServed } from '../timing.js';
import { closeResponse, createResponse, ServerResponse } from './response.js';
import { failConnection, unwatchSocket, watchSocket } from './socket-events.js';

const requestStart = channel('http.server.request.start');
const responseFinish = channel('http.server.response.finish');

const { setTimeout: socketSetTimeout } = Socket.prototype;

function forgetRequest() {
  const connection = this.client?.[kConnection];
  if (connection?.incoming === this) connection.incoming = null;
}

/** A listener of the response may have begun to watch the request since the response finished. */
function closeUnwatchedExchange(response, request) {
  closeResponse(response);
  if (isUnwatched(request)) request._dumpAndCloseReadable();
  else if (!request._consuming) request._dump();
}

/** Programs know this object as `socket.parser`. It is the `Sink` of the connection's native parser. */
export class ServerConnection {
  constructor(server, socket) {
    this.server = server;
    this.socket = socket;
    this.reader = parserFor('request', server, socket);
    /** The latest request, until it has been read. */
    this.incoming = null;
    /** The ends of the list of unfinished responses, which `kNextResponse` links. The first has the socket. */
    this.firstResponse = null;
    this.lastResponse = null;
    /** The bytes that responses hold while they wait for their turn. */
    this.backlogSize = 0;
    this.highWaterMark = socket.writableHighWaterMark;
    this.requestCount = 0;
    /** Whether the keep-alive timeout is running. */
    this.isIdle = false;
    /** Whether the socket is paused because the body of `incoming` is not being read. */
    this.isHeldByBody = false;
    /** Whether `firstResponse` got the socket through `assignSocket`, which has to be undone. */
    this.isAssigned = false;
    this.hasExpired = false;

    socket.server = server;
    socket.parser = this;
    socket[kConnection] = this;
    socket._httpMessage ??= null;
    socket._paused = false;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    watchSocket(socket);
    server[kConnections]?.add(this);
    // The parser takes bytes straight from the handle, unless the stream holds some or others want them.
    if (!socket.readableLength && socket.listenerCount('data') === 1)
      consume(this.reader, this, socket._handle);
  }

  onHead(traits, lines, method, url, version) {
    const { server, socket } = this;
    const Request = server[kIncomingMessage];
    const isStock = Request === IncomingMessage && version === 11 && !capturesByDefault;
    const request = isStock ? createDormant(socket) : new Request(socket);
    if (!isStock) {
      setVersion(request, version);
      request.upgrade = false;
    }
    request.method = method;
    request.url = url;
    request[kHeaderLines] = lines;
    if (server.joinDuplicateHeaders) request.joinDuplicateHeaders = true;
    this.incoming = request;
    debug?.('SERVER request %s %s', method, url);
    if (this.isIdle) {
      this.isIdle = false;
      this.setTimeout(server.timeout || 0);
    }

    if (traits & WANTS_UPGRADE) {
      request.upgrade = true;
      request.upgrade = method === 'CONNECT' || Boolean(server.shouldUpgradeCallback(request));
      if (request.upgrade) return LEAVE_HTTP;
    }
    const response = this.queueResponse(request, traits, version);
    if (wasAnyActive && requestStart.hasSubscribers)
      requestStart.publish({ request, response, socket, server });
    if (server[kSkipEmptyBodies] && !(traits & DECLARES_BODY)) request._dumpAndCloseReadable();

    const isUsual = (traits & (HAS_HOST | HAS_EXPECTATION)) === HAS_HOST && !server.maxRequestsPerSocket;
    if (isUsual || version !== 11 || this.admit(request, response, traits)) {
      server.emit('request', request, response);
    }
    return READ_BODY;
  }

  queueResponse(request, traits, version) {
    const { server, socket } = this;
    const Response = server[kServerResponse];
    const isStock = Response === ServerResponse && version === 11 && !capturesByDefault;
    const response = isStock
      ? createResponse(request)
      : new Response(request, { highWaterMark: this.highWaterMark });
    response[kConnection] = this;
    response[kHighWaterMark] = this.highWaterMark;
    response._keepAliveTimeout = server.keepAliveTimeout;
    response.shouldKeepAlive = (traits & KEEP_ALIVE) !== 0;
    if (server[kUniqueHeaders]) response[kUniqueHeaders] = server[kUniqueHeaders];
    if (server.rejectNonStandardBodyWrites) response[kRejectBodyWrites] = true;
    if (wasAnyRecorded) response[kTiming] = startEntry('http', 'HttpRequest');

    const previous = this.lastResponse;
    this.lastResponse = response;
    if (previous) {
      previous[kNextResponse] = response;
      this.holdBackFlood();
      return response;
    }
    this.firstResponse = response;
    this.isAssigned = !isStock;
    if (isStock) {
      response.socket = socket;
      socket._httpMessage = response;
    } else {
      response.assignSocket(socket);
    }
    return response;
  }

  /** Answers a request that lacks a host, exceeds the quota or expects too much. Tells whether it may pass. */
  admit(request, response, traits) {
    const { server } = this;
    if (server.requireHostHeader && !(traits & HAS_HOST)) {
      response.writeHead(400, ['Connection', 'close']).end();
      return false;
    }
    const quota = server.maxRequestsPerSocket;
    if (typeof quota === 'number' && quota > 0) {
      response._maxRequestsPerSocket = quota;
      response.maxRequestsOnConnectionReached = ++this.requestCount >= quota;
      if (this.requestCount > quota) {
        server.emit('dropRequest', request, this.socket);
        response.writeHead(503).end();
        return false;
      }
    }
    if (!(traits & HAS_EXPECTATION)) return true;
    if (!/\b100-continue\b/i.test(request.headers.expect)) {
      if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
      return false;
    }
    response._expect_continue = true;
    if (server.emit('checkContinue', request, response)) return false;
    response.writeContinue();
    return true;
  }

  onBody(chunk) {
    const request = this.incoming;
    if (!request || request._dumped || request.push(chunk)) return;
    this.isHeldByBody = true;
    this.socket.pause();
  }

  onEnd(trailers) {
    if (this.incoming) completeMessage(this.incoming, trailers);
    if (!this.isHeldByBody) return;
    this.isHeldByBody = false;
    readStart(this.socket);
  }

  onUpgrade(head) {
    const { server, socket, incoming: request } = this;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    unwatchSocket(socket);
    socket[kConnection] = null;
    this.release();
    if (server.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    socket.readableFlowing = null;
    server.emit(event, request, socket, head);
  }

  onFault(code, reason, bytesParsed, packet) {
    failConnection(this, parseError(code, reason, bytesParsed, packet));
  }

  /** Stops reading requests from a peer that does not read the responses. */
  holdBackFlood() {
    const { socket } = this;
    if (socket._paused || !(socket.writableNeedDrain || this.backlogSize >= socket.writableHighWaterMark))
      return;
    socket._paused = true;
    socket.pause();
  }

  countBacklog(change) {
    this.backlogSize += change;
    const { socket } = this;
    if (change > 0 || !socket._paused || this.backlogSize > socket.writableHighWaterMark) return;
    socket._paused = false;
    socket.resume();
  }

  /** The socket has taken the last byte of `response`, so the next one has its turn. */
  finishResponse(response) {
    if (response !== this.firstResponse) return;
    const { server, socket } = this;
    const request = response.req;
    if (wasAnyActive && responseFinish.hasSubscribers)
      responseFinish.publish({ request, response, socket, server });
    if (areRequestsWatched) noteAnswered(this.reader);
    if (response[kTiming]) reportServed(request, response);

    if (isUnwatched(request)) {
      if (this.incoming === request) this.incoming = null;
      process.nextTick(closeUnwatchedExchange, response, request);
    } else {
      if (!request._consuming) request._dump();
      if (request.readableEnded) forgetRequest.call(request);
      else request.on('end', forgetRequest);
      process.nextTick(closeResponse, response);
    }
    if (this.isAssigned) {
      response.detachSocket(socket);
    } else {
      socket._httpMessage = null;
      response.socket = null;
    }

    const next = response[kNextResponse];
    this.firstResponse = next;
    if (next) response[kNextResponse] = null;
    else this.lastResponse = null;
    if (response._last) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (next) {
      this.isAssigned = true;
      next.assignSocket(socket);
    } else if (server.keepAliveTimeout) {
      // The socket outlives the announced time a little, so that a client does not reuse it as it closes.
      const margin = server.keepAliveTimeoutBuffer;
      this.isIdle = true;
      this.setTimeout(server.keepAliveTimeout + (margin >= 0 && margin < 2 ** 31 ? margin : 1000));
    }
  }

  /** `socket.setTimeout`, without its checks where they cannot fail, since it runs twice for each request. */
  setTimeout(msecs) {
    const { socket } = this;
    if (socket.setTimeout === socketSetTimeout && socket._handle && msecs === (msecs & 0x7fffffff)) {
      socket.timeout = msecs;
      socket._handle.setTimeout(msecs);
    } else {
      socket.setTimeout?.(msecs);
    }
  }

  /** The socket has closed, so the requests that have no complete answer will get none. */
  abort() {
    for (let response = this.firstResponse; response; response = response[kNextResponse]) {
      response.req.destroy(connectionReset('aborted'));
    }
    this.release();
    if (this.socket._httpMessage) closeResponse(this.socket._httpMessage);
  }

  release() {
    close(this.reader);
    this.server[kConnections]?.delete(this);
    this.socket.parser = null;
    this.incoming = null;
  }
}

// The protocol's `Network` domain. It passes on what `inspector.Network` is told, and keeps the bodies.

import { load, requireBuiltin } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { INVALID_PARAMS, optionalParameter, ProtocolError } from '../errors.js';
import { asyncStackFor, currentFrames } from './stacks.js';

const TOTAL_BYTES = 100 << 20;
const BODY_BYTES = 5 << 20;
/** What a request counts for besides its bodies. */
const REQUEST_BYTES = 256;

const { Buffer } = requireBuiltin('buffer');
const enabled = new Set();

function setEnabled(domain, isEnabled) {
  const wasAny = enabled.size > 0;
  if (isEnabled) enabled.add(domain);
  else enabled.delete(domain);
  if (runtimeOptions.diagnostics.inspectsNetwork && wasAny !== enabled.size > 0)
    load('inspector/network/clients.js').followClients(!wasAny);
}

const refusal = (message) => new ProtocolError(message, INVALID_PARAMS);

/** Node names files by their paths here. */
const withPath = (frame) =>
  frame.url.startsWith('file:///')
    ? { ...frame, url: requireBuiltin('url').fileURLToPath(frame.url) }
    : frame;

const newBody = (charset, isFinished) => ({ chunks: [], size: 0, isText: charset === 'utf-8', isFinished });

export function createNetwork(connection) {
  /** Oldest first. Each has a `request` and a `response` body. */
  const exchanges = new Map();
  let limits;
  let kept = 0;

  function forget(requestId) {
    const { request, response } = exchanges.get(requestId);
    kept -= REQUEST_BYTES + request.size + response.size;
    exchanges.delete(requestId);
  }

  function grow(bytes) {
    kept += bytes;
    while (kept > limits.total && exchanges.size > 0) forget(exchanges.keys().next().value);
  }

  function keep(body, bytes) {
    body.isCut ||= body.size + bytes.length > limits.body;
    if (body.isCut) return;
    body.chunks.push(bytes);
    body.size += bytes.length;
    grow(bytes.length);
  }

  function bodyOf({ requestId }, side) {
    const body = exchanges.get(requestId)?.[side];
    if (body === undefined) throw refusal('Request not found');
    if (body.isCut) throw refusal('The body was too large to keep');
    return body;
  }

  const initiator = () => ({
    type: 'script',
    stack: { callFrames: currentFrames().map(withPath), parent: asyncStackFor(connection) },
  });

  /** Each gives the parameters of its notification, if there is one. */
  const handlers = {
    requestWillBeSent({ charset, ...params }) {
      const request = { ...params.request, hasPostData: Boolean(params.request?.hasPostData) };
      if (exchanges.has(params.requestId)) return undefined;
      exchanges.set(params.requestId, {
        request: newBody(charset, !request.hasPostData),
        response: newBody(),
      });
      grow(REQUEST_BYTES);
      return { ...params, request, initiator: initiator() };
    },

    dataSent({ finished }, exchange, bytes) {
      if (exchange && bytes) keep(exchange.request, bytes);
      if (exchange && finished) exchange.request.isFinished = true;
    },

    responseReceived(params, exchange) {
      const response = { mimeType: '', charset: '', ...params.response };
      if (exchange) exchange.response.isText = response.charset === 'utf-8';
      return { ...params, response };
    },

    dataReceived(params, exchange, bytes) {
      if (!exchange || !bytes) return undefined;
      if (exchange.isStreamed) return { ...params, data: bytes.toString('base64') };
      return keep(exchange.response, bytes);
    },

    loadingFinished(params, exchange) {
      if (exchange) exchange.response.isFinished = true;
      if (exchange?.isStreamed) forget(params.requestId);
      return params;
    },

    loadingFailed(params, exchange) {
      if (exchange) forget(params.requestId);
      return params;
    },

    webSocketCreated: (params) => ({ ...params, initiator: initiator() }),
    webSocketHandshakeResponseReceived: (params) => params,
    webSocketClosed: (params) => params,
  };

  const domain = {
    events: {
      /** Returns whether the event is refused, for having no id. */
      report(event, params, bytes) {
        if (!enabled.has(domain)) return false;
        if (typeof params.requestId !== 'string') return true;
        const shown = handlers[event](params, exchanges.get(params.requestId), bytes);
        if (shown) connection.notify(`Network.${event}`, shown);
        return false;
      },
    },

    enable(params) {
      limits = {
        total: optionalParameter(params, 'maxTotalBufferSize', 'number') ?? TOTAL_BYTES,
        body: optionalParameter(params, 'maxResourceBufferSize', 'number') ?? BODY_BYTES,
      };
      setEnabled(domain, true);
    },

    disable() {
      setEnabled(domain, false);
      exchanges.clear();
      kept = 0;
    },

    getRequestPostData(params) {
      const { chunks, isText, isFinished } = bodyOf(params, 'request');
      if (!isFinished) throw refusal('Request data is not finished yet');
      if (!isText) throw new ProtocolError('Unable to serialize binary request body');
      return { postData: Buffer.concat(chunks).toString() };
    },

    getResponseBody(params) {
      const { chunks, isText, isFinished } = bodyOf(params, 'response');
      if (exchanges.get(params.requestId).isStreamed)
        throw refusal('Response body of the request is been streamed');
      if (!isFinished) throw refusal('Response data is not finished yet');
      return { body: Buffer.concat(chunks).toString(isText ? 'utf8' : 'base64'), base64Encoded: !isText };
    },

    streamResourceContent(params) {
      const { chunks } = bodyOf(params, 'response');
      exchanges.get(params.requestId).isStreamed = true;
      return { bufferedData: Buffer.concat(chunks.splice(0)).toString('base64') };
    },
  };
  return domain;
}

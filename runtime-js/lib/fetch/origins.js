// How `fetch` and `WebSocket` reach an origin: through agents of their own, on the client of `node:http`.

import { load } from 'native:loader';
import { activeChannels } from '../diagnostics_channel/active.js';
import { Agent, globalAgents } from '../http/client/agent.js';
import { ClientRequest } from '../http/client/request.js';
import { kIsFetch } from '../http/symbols.js';

/** The ports of other protocols, which the Fetch standard keeps HTTP away from. */
const BAD_PORTS = new Set(
  `1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119
  123 135 137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989
  990 993 995 1719 1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697
  10080`.split(/\s+/),
);
const IDLE_TIMEOUT_MS = 4000;

const agents = new Map();
const kTrace = Symbol('trace');

function agentFor(protocol) {
  const { proxyEnv } = globalAgents;
  if (!agents.has(protocol) || agents.get(protocol).options.proxyEnv !== proxyEnv) {
    const Class = protocol === 'https:' ? load('https/agent.js').Agent : Agent;
    agents.set(protocol, new Class({ keepAlive: true, timeout: IDLE_TIMEOUT_MS, proxyEnv }));
  }
  return agents.get(protocol);
}

/** The path and the query to ask for. Throws for a URL that may not be asked. */
export function targetOf(url) {
  if (BAD_PORTS.has(url.port)) throw new Error('bad port');
  return url.pathname + (url.search || (url.href.endsWith('?') && !url.hash ? '?' : ''));
}

const isTraced = () =>
  activeChannels.size > 0 && activeChannels.keys().some((name) => name.startsWith?.('undici:'));

/** Tells those who trace a request of `openRequest` why it failed. */
export const reportFailure = (request, error) => request[kTrace]?.fail(error);

/**
 * Starts a request whose head is exactly `headers`, after `host`.
 * @param {[string, string][]} headers
 */
export function openRequest(url, method, headers, timeout) {
  const path = targetOf(url);
  const trace = isTraced() ? new (load('fetch/channels.js').Trace)(url, path, method, headers) : undefined;
  const protocol = url.protocol.replace('ws', 'http');
  const request = new ClientRequest({
    agent: agentFor(protocol),
    protocol,
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: url.port,
    path,
    method,
    [kIsFetch]: true,
    headers: [['host', url.host], ...headers],
    setDefaultHeaders: false,
    timeout,
  });
  request[kTrace] = trace;
  trace?.follow(request);
  return request;
}

/** The headers that Node adds to those of a program, unless it has set them. */
export function addDefaultHeaders(headers, url, mode) {
  const encodings = /^(https|wss):/.test(url.protocol) ? 'br, gzip, deflate' : 'gzip, deflate';
  headers.setDefault('accept', '*/*');
  headers.setDefault('accept-language', '*');
  headers.set('sec-fetch-mode', mode);
  headers.setDefault('user-agent', 'node');
  if (headers.has('range')) headers.append('accept-encoding', 'identity');
  else headers.setDefault('accept-encoding', encodings);
}

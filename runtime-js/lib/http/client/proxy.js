// Proxies from `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`.

import { load } from 'native:loader';
import { codedError } from '../../internal/errors.js';
import { connect } from '../../net/connect.js';
import { isIPv4 } from '../../net/ip.js';
import { URL } from '../../url/url.js';
import { authority, basicCredentials } from './options.js';

const ipv4Number = (address) => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

/** Whether an entry of `NO_PROXY` covers `host`. */
function excludes(entry, host, port) {
  if (entry === '*' || entry === host || entry === `${host}:${port}`) return true;
  if (entry.startsWith('*.')) return host.endsWith(entry.slice(1));
  if (entry.startsWith('.')) return `.${host}`.endsWith(entry);
  const range = entry.split('-').map((end) => end.trim());
  if (range.length !== 2 || ![host, ...range].every((address) => isIPv4(address))) return false;
  return ipv4Number(range[0]) <= ipv4Number(host) && ipv4Number(host) <= ipv4Number(range[1]);
}

const tunnelError = (message, properties) => codedError(Error, 'ERR_PROXY_TUNNEL', message, properties);

/** The way to origins through one proxy. */
class ProxyRoute {
  #url;
  #exclusions;
  #headers = {};

  constructor(url, exclusions) {
    this.#url = url;
    this.#exclusions = exclusions
      .toLowerCase()
      .split(',')
      .map((entry) => entry.trim());
    if (url.username || url.password) {
      const auth = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
      this.#headers['proxy-authorization'] = basicCredentials(auth);
    }
  }

  applies({ host, port, socketPath }) {
    const name = (host || 'localhost').toLowerCase();
    return !socketPath && !this.#exclusions.some((entry) => excludes(entry, name, port));
  }

  #headersFor(keepAlive) {
    return { ...this.#headers, 'proxy-connection': keepAlive ? 'keep-alive' : 'close' };
  }

  /**
   * Makes a plain HTTP request name its origin, as a proxy needs.
   * @returns {unknown[] | undefined} The headers, if they were given as a list and have changed.
   */
  redirect(request, options, defaultPort) {
    if (request.protocol !== 'http:' || !this.applies(options)) return undefined;
    if (request.path.startsWith('/')) {
      request.path = `http://${authority(options.host, options.port, defaultPort)}${request.path}`;
    }
    const added = Object.entries(this.#headersFor(request.shouldKeepAlive));
    const { headers } = options;
    if (Array.isArray(headers)) return headers.concat(Array.isArray(headers[0]) ? added : added.flat());
    for (const [name, value] of added) request.setHeader(name, value);
    return undefined;
  }

  /** Opens a connection to the proxy itself. */
  connect({ timeout }) {
    const isSecure = this.#url.protocol === 'https:';
    const host = this.#url.hostname.replace(/^\[|\]$/g, '');
    const options = { host, port: Number(this.#url.port) || (isSecure ? 443 : 80), timeout };
    return isSecure ? load('tls/connect.js').connect(options) : connect(options);
  }

  /** Calls back with a socket that the proxy has joined to the origin. */
  tunnel(options, callback) {
    const target = authority(options.host, options.port);
    const proxy = this.#url.origin;
    const request = new (load('http/client/request.js').ClientRequest)({
      method: 'CONNECT',
      path: target,
      headers: { ...this.#headersFor(options.keepAlive), host: target },
      setDefaultHeaders: false,
      timeout: options.timeout,
      createConnection: () => this.connect(options),
    });
    request.on('error', callback).on('timeout', () => {
      const message = `Connection to establish proxy tunnel timed out after ${options.timeout}ms`;
      request.destroy(tunnelError(message, { proxyTunnelTimeout: options.timeout }));
    });
    request.on('connect', ({ statusCode, statusMessage, httpVersion }, socket, head) => {
      if (statusCode === 200) {
        if (head.length > 0) socket.unshift(head);
        callback(null, socket.setTimeout(0));
        return;
      }
      socket.destroy();
      const answer = `HTTP/${httpVersion} ${statusCode} ${statusMessage}`;
      callback(
        tunnelError(`Failed to establish tunnel to ${target} via ${proxy}: ${answer}`, { statusCode }),
      );
    });
    request.end();
  }
}

/** The route that `env` sets for `protocol`, if any. A variable in lower case wins. */
export function routeFor(env, protocol) {
  const variable = (name) => env[name] || env[name.toUpperCase()];
  const address = variable(`${protocol.slice(0, -1)}_proxy`);
  if (!address) return undefined;
  if (/[\r\n]/.test(address) || !URL.canParse(address)) {
    throw codedError(Error, 'ERR_PROXY_INVALID_CONFIG', `Invalid proxy URL: ${address}`);
  }
  const url = new URL(address);
  return /^https?:$/.test(url.protocol) ? new ProxyRoute(url, variable('no_proxy') ?? '') : undefined;
}

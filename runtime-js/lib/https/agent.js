// https.Agent: sockets are shared only between requests whose TLS settings agree.

import { load } from 'native:loader';
import { Agent as HttpAgent } from '../http/client/agent.js';
import { kProxy } from '../http/symbols.js';
import { sessionMethods, withSessionCache } from './sessions.js';

const ifSet = (value) => value || '';
const ifDefined = (value) => (value === undefined ? '' : value);

/** A key or an archive may come in an object with its passphrase, and objects would all read alike. */
const secrets = (value) =>
  Array.isArray(value)
    ? value.map((item) => (item?.pem || item?.buf ? `${item.pem ?? item.buf}:${item.passphrase}` : item))
    : ifSet(value);

/** The settings that name a pool, in Node's order. */
const NAME_PARTS = Object.entries({
  ca: ifSet,
  cert: ifSet,
  clientCertEngine: ifSet,
  ciphers: ifSet,
  key: secrets,
  pfx: secrets,
  rejectUnauthorized: ifDefined,
  servername: (name, { host }) => (name === host ? '' : ifSet(name)),
  minVersion: ifSet,
  maxVersion: ifSet,
  secureProtocol: ifSet,
  crl: ifSet,
  honorCipherOrder: ifDefined,
  ecdhCurve: ifSet,
  dhparam: ifSet,
  secureOptions: ifDefined,
  sessionIdContext: ifSet,
  sigalgs: (algorithms) => (algorithms ? JSON.stringify(algorithms) : ''),
  privateKeyIdentifier: ifSet,
  privateKeyEngine: ifSet,
});

export function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  HttpAgent.call(this, { defaultPort: 443, protocol: 'https:', ...options });
  this.maxCachedSessions = this.options.maxCachedSessions ?? 100;
  this._sessionCache = { map: {}, list: [] };
  this.on('newListener', forwardKeyLog);
}

Object.setPrototypeOf(Agent.prototype, HttpAgent.prototype);
Object.setPrototypeOf(Agent, HttpAgent);

function watchKeys(agent, socket) {
  socket.on('keylog', (line) => agent.emit('keylog', line, socket));
}

/** Sockets only log keys while somebody listens, so the first listener reaches those that are open. */
function forwardKeyLog(event) {
  if (event !== 'keylog' || this.listenerCount('keylog') > 0) return;
  for (const socket of Object.values(this.sockets).flat()) watchKeys(this, socket);
}

function secure(agent, options) {
  const socket = withSessionCache(agent, options, load('tls/index.js').default.connect);
  if (agent?.listenerCount?.('keylog') > 0) watchKeys(agent, socket);
  return socket;
}

Object.assign(Agent.prototype, sessionMethods, {
  /** Takes `(options[, callback])` or `([port][, host][, options][, callback])`. */
  createConnection(...args) {
    const options = { ...args.find((argument) => typeof argument === 'object') };
    const callback = args.find((argument) => typeof argument === 'function');
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    const route = this?.[kProxy];
    if (!route?.applies(options)) {
      const socket = secure(this, options);
      return callback ? socket.once('secureConnect', () => callback(null, socket)) : socket;
    }
    route.tunnel(options, (error, socket) => {
      if (error) callback(error);
      else callback(null, secure(this, { ...options, socket }));
    });
    return undefined;
  },

  getName(options = {}) {
    const settings = NAME_PARTS.map(([name, show]) => `${show(options[name], options)}`);
    return [HttpAgent.prototype.getName.call(this, options), ...settings].join(':');
  },
});

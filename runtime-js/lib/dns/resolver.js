// dns.Resolver and dnsPromises.Resolver: queries sent straight to name servers, off the thread pool.

import * as binding from 'native:dns';
import { codedError, invalidArgValue, notImplemented } from '../internal/errors.js';
import { validateFunction, validateInt32, validateString, validateUint32 } from '../internal/validators.js';
import { isIP } from '../net/ip.js';
import { startEntry } from '../perf_hooks/node-entries.js';
import { dnsError } from './codes.js';
import { toPromise } from './promises/to-promise.js';
import { queries, reverseQuery } from './records.js';
import { formatServer, parseServers } from './servers.js';

const EINVAL = -22;
/** How long a server that stood in for others is asked before them. */
const STAND_IN_MS = 30_000;
const kChannel = Symbol('channel');

class ResolverBase {
  constructor(options = undefined) {
    const { timeout = -1, tries = 4, maxTimeout = 0 } = { ...options };
    validateInt32(timeout, 'options.timeout', -1);
    validateInt32(tries, 'options.tries', 1);
    validateUint32(maxTimeout, 'options.maxTimeout');
    if (!binding.query) throw notImplemented('dns.Resolver without the "dns-resolver" feature');
    const servers = parseServers(binding.systemServers());
    // `pending` maps the id of each query under way to the function that fails it.
    this[kChannel] = { timeout, tries, maxTimeout, servers, localAddresses: [], pending: new Map() };
  }

  cancel() {
    const { pending } = this[kChannel];
    for (const [id, fail] of pending) {
      binding.cancelQuery(id);
      setImmediate(fail, 'ECANCELLED');
    }
    pending.clear();
  }

  getServers() {
    return this[kChannel].servers.map(formatServer);
  }

  setServers(list) {
    const servers = parseServers(list);
    if (this[kChannel].pending.size > 0) {
      const message = `c-ares failed to set servers: "There are pending queries." [ '${list.join("', '")}' ]`;
      throw codedError(Error, 'ERR_DNS_SET_SERVERS_FAILED', message);
    }
    this[kChannel].servers = servers;
    this[kChannel].standIn = undefined;
  }

  setLocalAddress(ipv4, ipv6) {
    validateString(ipv4, 'ipv4');
    if (ipv6 !== undefined) validateString(ipv6, 'ipv6');
    const refuse = (message) => codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    if (!isIP(ipv4)) throw refuse('Invalid first argument.');
    if (ipv6 !== undefined && !isIP(ipv6)) throw refuse('Invalid second argument.');
    if (isIP(ipv4) === isIP(ipv6)) throw refuse(`Cannot specify two IPv${isIP(ipv4)} addresses.`);
    this[kChannel].localAddresses = ipv6 === undefined ? [ipv4] : [ipv4, ipv6];
  }
}

/** Asking a dead server first would cost every query a timeout. */
function serversInTurn({ servers, standIn }) {
  if (!standIn || Date.now() > standIn.until) return servers;
  return [standIn.server, ...servers.filter((server) => server !== standIn.server)];
}

/** Checks the name at once, and returns the function that sends the query. */
function prepareQuery(resolver, { type, syscall, select, shape }, name, options) {
  validateString(name, 'name');
  const channel = resolver[kChannel];
  const { pending, localAddresses, timeout, tries, maxTimeout } = channel;

  return (done) => {
    if (type === 'reverse' && !isIP(name)) throw dnsError('EINVAL', syscall, name, EINVAL);
    const finishEntry = startEntry('dns', syscall);
    const fail = (code) => done(dnsError(code, syscall, name));
    const servers = serversInTurn(channel);
    const targets = servers.map(({ address, port }) =>
      isIP(address) === 6 ? `[${address}]:${port}` : `${address}:${port}`,
    );
    const id = binding.query(
      name,
      type,
      targets,
      localAddresses,
      { timeout, tries, maxTimeout },
      (code, records, place) => {
        if (!pending.delete(id)) return;
        if (place > 0) channel.standIn = { server: servers[place], until: Date.now() + STAND_IN_MS };
        const selected = code || select(records);
        if (typeof selected === 'string') {
          fail(selected);
          return;
        }
        const result = shape(selected, options);
        done(null, result);
        finishEntry?.({ host: name, ttl: Boolean(options?.ttl), result });
      },
    );
    pending.set(id, fail);
  };
}

function queryOfType(rrtype = 'A') {
  validateString(rrtype, 'rrtype');
  if (!queries.has(rrtype)) throw invalidArgValue('rrtype', rrtype);
  return queries.get(rrtype);
}

/** A class whose every method calls `run(resolver, query, name, restOfArguments)`. */
function resolverClass(run) {
  class Resolver extends ResolverBase {
    resolve(name, ...rest) {
      const rrtype = typeof rest[0] === 'function' ? 'A' : rest.shift();
      return run(this, queryOfType(rrtype), name, rest);
    }

    reverse(ip, ...rest) {
      return run(this, reverseQuery, ip, rest);
    }
  }
  for (const query of queries.values()) {
    Resolver.prototype[query.method] = function (name, ...rest) {
      return run(this, query, name, rest);
    };
    Object.defineProperty(Resolver.prototype[query.method], 'name', { value: query.syscall });
  }
  return Resolver;
}

export const Resolver = resolverClass((resolver, query, name, rest) => {
  const [options, callback] = rest.length > 1 ? rest : [undefined, rest[0]];
  const start = prepareQuery(resolver, query, name, options);
  validateFunction(callback, 'callback');
  start(callback);
  return {};
});

export const PromiseResolver = resolverClass((resolver, query, name, [options]) =>
  toPromise(prepareQuery(resolver, query, name, options)),
);

// Lookups through the system's resolver, on the thread pool. Each `prepare` function checks its arguments
// at once, and returns the function that starts the work, so that callbacks and promises can share it.

import { addressHints, getAddressInfo, getNameInfo } from 'native:dns';
import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateBoolean, validateNumber, validateOneOf, validateString } from '../internal/validators.js';
import { isIP } from '../net/ip.js';
import { startEntry } from '../perf_hooks/node-entries.js';
import { dnsError } from './codes.js';

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
const FAMILY_NAMES = new Map([
  ['IPv4', 4],
  ['IPv6', 6],
]);

const [ADDRCONFIG, ALL, V4MAPPED] = addressHints();
export const hints = { ADDRCONFIG, ALL, V4MAPPED };

let defaultOrder = runtimeOptions.network.dnsResultOrder ?? 'verbatim';

export function getDefaultResultOrder() {
  return defaultOrder;
}

export function setDefaultResultOrder(order) {
  validateOneOf(order, 'dnsOrder', ORDERS);
  defaultOrder = order;
}

function lookupError(errno, syscall, hostname) {
  const [name] = load('net/errors.js').describeErrno(errno);
  return dnsError(
    name === 'EAI_NODATA' || name === 'EAI_NONAME' ? 'ENOTFOUND' : name,
    syscall,
    hostname,
    errno,
  );
}

function readOptions(given) {
  if (typeof given === 'number') validateOneOf(given, 'family', [0, 4, 6]);
  else if (given !== undefined && typeof given !== 'object')
    throw invalidArgType('options', ['integer', 'object'], given);
  const options = typeof given === 'number' ? { family: given } : (given ?? {});

  const flags = options.hints ?? 0;
  validateNumber(flags, 'options.hints');
  if ((flags & ~(ADDRCONFIG | ALL | V4MAPPED)) !== 0) throw invalidArgValue('hints', flags >>> 0);
  const family = FAMILY_NAMES.get(options.family) ?? options.family ?? 0;
  validateOneOf(family, 'options.family', [0, 4, 6]);
  const all = options.all ?? false;
  validateBoolean(all, 'options.all');
  validateBoolean(options.verbatim ?? false, 'options.verbatim');
  const order = options.order ?? { true: 'verbatim', false: 'ipv4first' }[options.verbatim] ?? defaultOrder;
  validateOneOf(order, 'options.order', ORDERS);
  return { flags: flags | 0, family, all, order };
}

function sortByOrder(found, order) {
  if (order === 'verbatim') return found;
  const direction = order === 'ipv4first' ? 1 : -1;
  return found.sort((a, b) => direction * (a.family - b.family));
}

let hasWarnedOfEmptyName = false;

function warnOfEmptyName(hostname) {
  if (hasWarnedOfEmptyName) return;
  hasWarnedOfEmptyName = true;
  const message = `The provided hostname "${hostname}" is not a valid hostname, and is supported in the dns module solely for compatibility.`;
  process.emitWarning(message, 'DeprecationWarning', 'DEP0118');
}

/** The result is `{ address, family }`, or with `all` an array of them. */
export function prepareLookup(hostname, options) {
  if (hostname) validateString(hostname, 'hostname');
  if (`${hostname}`.includes('\0'))
    throw invalidArgValue('hostname', hostname, 'must be a string without null bytes');
  const { flags, family, all, order } = readOptions(options);

  return (done) => {
    if (!hostname) {
      warnOfEmptyName(hostname);
      process.nextTick(done, null, all ? [] : { address: null, family: family === 6 ? 6 : 4 });
      return;
    }
    const literal = { address: hostname, family: isIP(hostname) };
    if (literal.family !== 0) {
      process.nextTick(done, null, all ? [literal] : literal);
      return;
    }
    const finishEntry = startEntry('dns', 'lookup');
    getAddressInfo(hostname, family, flags, (failure, addresses) => {
      if (failure || typeof addresses === 'number') {
        done(failure ?? lookupError(addresses, 'getaddrinfo', hostname));
        return;
      }
      const found = sortByOrder(
        addresses.map((address) => ({ address, family: isIP(address) })),
        order,
      );
      done(null, all ? found : found[0]);
      finishEntry?.({ hostname, family, hints: flags, verbatim: order === 'verbatim', order, addresses });
    });
  };
}

/** The result is `{ hostname, service }`. */
export function prepareLookupService(address, givenPort) {
  if (isIP(address) === 0) throw invalidArgValue('address', address);
  const port = load('net/arguments.js').toPort(givenPort);

  return (done) => {
    const finishEntry = startEntry('dns', 'lookupService');
    getNameInfo(`${address}`, port, (failure, names) => {
      if (failure || typeof names === 'number') {
        done(failure ?? lookupError(names, 'getnameinfo', address));
        return;
      }
      const [hostname, service] = names;
      done(null, { hostname, service });
      finishEntry?.({ host: address, port, hostname, service });
    });
  };
}

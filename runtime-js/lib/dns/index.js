// node:dns.

import { requireBuiltin } from 'native:loader';
import { missingArgs } from '../internal/errors.js';
import { defineLazy, defineLazyExports } from '../internal/lazy.js';
import { validateFunction } from '../internal/validators.js';
import { errorCodes } from './codes.js';
import { defaultResolverFunctions, setServers } from './default-resolver.js';
import {
  getDefaultResultOrder,
  hints,
  prepareLookup,
  prepareLookupService,
  setDefaultResultOrder,
} from './lookup.js';

function lookup(hostname, ...rest) {
  const [options, callback] = typeof rest[0] === 'function' ? [undefined, rest[0]] : rest;
  validateFunction(callback, 'callback');
  prepareLookup(
    hostname,
    options,
  )((error, result) => {
    if (error) callback(error);
    else if (Array.isArray(result)) callback(null, result);
    else callback(null, result.address, result.family);
  });
  return {};
}

function lookupService(address, port, callback) {
  if (arguments.length !== 3) throw missingArgs('address', 'port', 'callback');
  const start = prepareLookupService(address, port);
  validateFunction(callback, 'callback');
  start((error, result) => (error ? callback(error) : callback(null, result.hostname, result.service)));
  return {};
}

for (const callbackForm of [lookup, lookupService]) {
  Object.defineProperty(callbackForm, Symbol.for('nodejs.util.promisify.custom'), {
    configurable: true,
    value: async (...args) => requireBuiltin('dns/promises')[callbackForm.name](...args),
  });
}

const dns = {
  lookup,
  lookupService,
  getDefaultResultOrder,
  setDefaultResultOrder,
  setServers,
  ...hints,
  ...errorCodes,
  ...defaultResolverFunctions('Resolver'),
};

defineLazyExports(dns, 'dns/resolver.js', ['Resolver']);
defineLazy(dns, 'promises', () => requireBuiltin('dns/promises'));

export default dns;

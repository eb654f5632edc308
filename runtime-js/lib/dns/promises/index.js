// node:dns/promises.

import { load } from 'native:loader';
import { missingArgs } from '../../internal/errors.js';
import { defineLazy } from '../../internal/lazy.js';
import { errorCodes } from '../codes.js';
import { defaultResolverFunctions, setServers } from '../default-resolver.js';
import {
  getDefaultResultOrder,
  prepareLookup,
  prepareLookupService,
  setDefaultResultOrder,
} from '../lookup.js';
import { toPromise } from './to-promise.js';

function lookup(hostname, options) {
  return toPromise(prepareLookup(hostname, options));
}

function lookupService(address, port) {
  if (arguments.length !== 2) throw missingArgs('address', 'port');
  return toPromise(prepareLookupService(address, port));
}

const promises = {
  lookup,
  lookupService,
  getDefaultResultOrder,
  setDefaultResultOrder,
  setServers,
  ...errorCodes,
  ...defaultResolverFunctions('PromiseResolver'),
};

defineLazy(promises, 'Resolver', () => load('dns/resolver.js').PromiseResolver);

export default promises;

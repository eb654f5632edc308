// The functions of `dns` and `dns/promises` that stand for methods of one shared resolver.

import { load } from 'native:loader';

const RECORD_KINDS = [
  '',
  '4',
  '6',
  'Any',
  'Caa',
  'Cname',
  'Mx',
  'Naptr',
  'Ns',
  'Ptr',
  'Soa',
  'Srv',
  'Tlsa',
  'Txt',
];
const METHODS = ['getServers', ...RECORD_KINDS.map((kind) => `resolve${kind}`), 'reverse'];

let resolver;

/** Starts afresh, so that queries under way end on the servers that they began with. */
export function setServers(servers) {
  const next = new (load('dns/resolver.js').Resolver)();
  next.setServers(servers);
  resolver = next;
}

/** @param {'Resolver' | 'PromiseResolver'} className Whose methods the functions are. */
export function defaultResolverFunctions(className) {
  const functions = {};
  for (const name of METHODS) {
    functions[name] = (...args) => {
      const classes = load('dns/resolver.js');
      resolver ??= new classes.Resolver();
      return classes[className].prototype[name].apply(resolver, args);
    };
    Object.defineProperty(functions[name], 'name', { value: name });
  }
  return functions;
}

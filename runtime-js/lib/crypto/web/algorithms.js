// Finding an algorithm by name, and reading its parameters.
//
// Each file of `families/` exports a map from names to algorithms. An algorithm has:
// - `params`: for each operation that it supports, the conversion of its parameters;
// - a method for each of `encrypt`, `decrypt`, `sign`, `verify`, `digest`, `deriveBits`, `encapsulate` and
//   `decapsulate` that it supports, which takes those parameters first;
// - `secret` or `pair`, which describes its keys to `keys.js`.

import { load } from 'native:loader';
import { notSupported } from './failures.js';
import { algorithmIdentifier, dictionary, string } from './idl.js';

const PLACE = 'Failed to normalize algorithm: passed algorithm';

/** The start of the names in each file, which is loaded when one of them is used. */
const FAMILIES = [
  [/^C?SHA/, () => load('crypto/web/families/digests.js')],
  [/^[HK]MAC/, () => load('crypto/web/families/macs.js')],
  [/^(AES|CHACHA)/, () => load('crypto/web/families/ciphers.js')],
  [/^(HKDF|PBKDF2|ARGON2)/, () => load('crypto/web/families/derivations.js')],
  [/^RSA/, () => load('crypto/web/families/rsa.js')],
  [/^(EC|ED|X)/, () => load('crypto/web/families/curves.js')],
  [/^ML-/, () => load('crypto/web/families/lattices.js')],
];

const EXPERIMENTAL = /^(Ed448|X448|AES-OCB|ChaCha|SHA3|cSHAKE|KMAC|Argon2|ML-)/;

/** By their names, as spelled and in capitals. */
const found = new Map();

const warned = new Set();

export function warnExperimental(subject) {
  if (warned.has(subject)) return;
  warned.add(subject);
  process.emitWarning(
    `${subject} is an experimental feature and might change at any time`,
    'ExperimentalWarning',
  );
}

function search(capitals) {
  const family = FAMILIES.find(([start]) => start.test(capitals))?.[1]().default ?? {};
  const name = Object.keys(family).find((known) => known.toUpperCase() === capitals);
  if (name === undefined) return undefined;
  if (EXPERIMENTAL.test(name)) warnExperimental(`The ${name} Web Crypto API algorithm`);
  const algorithm = { ...family[name], name };
  found.set(name, algorithm).set(capitals, algorithm);
  return algorithm;
}

export function findAlgorithm(name) {
  if (found.has(name)) return found.get(name);
  // Only ASCII letters match in either case.
  const capitals = name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
  return found.get(capitals) ?? search(capitals);
}

const named = dictionary('Algorithm', { name: string });

export const noParams = () => ({});

/** Undefined if the algorithm has no such operation. */
export function tryToNormalize(identifier, operation) {
  const members = typeof identifier === 'string' ? undefined : identifier;
  const algorithm = findAlgorithm(members === undefined ? identifier : named(members, PLACE).name);
  const params = algorithm?.params[operation]?.(members, PLACE);
  if (params === undefined) return undefined;
  params.name = algorithm.name;
  params.algorithm = algorithm;
  return params;
}

/** The parameters for `operation`, with the canonical `name` and the `algorithm` itself. */
export function normalize(identifier, operation) {
  const params = tryToNormalize(identifier, operation);
  if (params === undefined) throw notSupported('Unrecognized algorithm name');
  return params;
}

/** The conversion of a `hash` member. */
export function hashIdentifier(value, place) {
  const { name } = normalize(algorithmIdentifier(value, place), 'digest');
  if (!name.startsWith('SHA')) throw notSupported(`Unsupported hash ${name}`);
  return { name };
}

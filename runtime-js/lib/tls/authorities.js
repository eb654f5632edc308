// The certificate authorities that are trusted when a connection names none.

import { requireBuiltin } from 'native:loader';
import * as binding from 'native:tls';
import { Buffer } from '../buffer/buffer.js';
import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateArray, validateString } from '../internal/validators.js';

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** The text of a key, a certificate or a list of them, without a byte order mark. */
export function pemText(value, name) {
  if (typeof value !== 'string' && !ArrayBuffer.isView(value)) {
    throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
  }
  const text =
    typeof value === 'string'
      ? value
      : Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString();
  return text.replaceAll('\ufeff', '');
}

function readExtra() {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  if (!path) return [];
  try {
    return requireBuiltin('fs').readFileSync(path, 'utf8').match(PEM_CERTIFICATE) ?? [];
  } catch (error) {
    process.stderr.write(`Warning: Ignoring extra certs from \`${path}\`, load failed: ${error.message}\n`);
    return [];
  }
}

const lists = {};
let defaultTrust;
let isOverridden = false;

const readers = {
  // Coil carries no list of its own, so the system's stands for both.
  bundled: () => getCACertificates('system'),
  system: () => binding.systemAuthorities(),
  extra: readExtra,
  default: () => [...getCACertificates('system'), ...getCACertificates('extra')],
};

export function getCACertificates(type = 'default') {
  validateString(type, 'type');
  if (!Object.hasOwn(readers, type)) throw invalidArgValue('type', type);
  lists[type] ??= Object.freeze(readers[type]());
  return lists[type];
}

export function setDefaultCACertificates(certs) {
  validateArray(certs, 'certs');
  const found = certs.flatMap((cert, i) => pemText(cert, `certs[${i}]`).match(PEM_CERTIFICATE) ?? []);
  if (certs.length > 0 && found.length === 0) {
    throw codedError(
      Error,
      'ERR_CRYPTO_OPERATION_FAILED',
      'No valid certificates found in the provided array',
    );
  }
  lists.default = Object.freeze([...new Set(found)]);
  isOverridden = true;
  defaultTrust = undefined;
}

/**
 * The native store that verifies peers.
 * @param {{ ca?: string[], crl: string[], extra: string[], allowPartialChain: boolean }} sources
 */
export function trustFor({ ca, extra, crl, allowPartialChain }) {
  const create = () => {
    const withSystem = !ca && !isOverridden;
    const named = ca ?? getCACertificates(withSystem ? 'extra' : 'default');
    return binding.createTrust(
      [...named, ...extra].join('\n'),
      crl.join('\n'),
      withSystem,
      allowPartialChain,
    );
  };
  if (ca || extra.length > 0 || crl.length > 0 || allowPartialChain) return create();
  defaultTrust ??= create();
  return defaultTrust;
}

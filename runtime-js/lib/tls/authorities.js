// The certificate authorities that are trusted when a connection names none.

import { requireBuiltin } from 'native:loader';
import { runtimeOptions } from 'native:options';
import * as binding from 'native:tls';
import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateArray, validateString } from '../internal/validators.js';
import { describeErrno } from '../net/errors.js';
import { requireTls } from './errors.js';
import { pemOf } from './pem.js';

const trustsBundled = () => !runtimeOptions.network.useOpensslCa;

function trustsSystem() {
  if (runtimeOptions.network.useSystemCa || runtimeOptions.network.useOpensslCa) return true;
  if (runtimeOptions.network.noUseSystemCa) return false;
  const wish = process.env.NODE_USE_SYSTEM_CA;
  return wish === '1' || (wish !== '0' && !runtimeOptions.network.useBundledCa);
}

let extraText;

/** Gives `parse` the file that `NODE_EXTRA_CA_CERTS` names. One that cannot be used counts as empty. */
function withExtra(parse) {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  try {
    extraText ??= path ? pemOf(requireBuiltin('fs').readFileSync(path)) : '';
    return parse(extraText);
  } catch ({ errno, message }) {
    const reason = errno ? describeErrno(errno)[1].replace(/^./, (first) => first.toUpperCase()) : message;
    process.stderr.write(`Warning: Ignoring extra certs from \`${path}\`, load failed: ${reason}\n`);
    extraText = '';
    return parse(extraText);
  }
}

const lists = {};
let defaults;

const readers = {
  bundled: () => binding.bundledCertificates(),
  system: () => binding.systemCertificates(),
  extra: () => withExtra(binding.splitCertificates),
  default: () => [
    ...(trustsBundled() ? getCACertificates('bundled') : []),
    ...(trustsSystem() ? getCACertificates('system') : []),
    ...getCACertificates('extra'),
  ],
};

export function getCACertificates(type = 'default') {
  validateString(type, 'type');
  if (!Object.hasOwn(readers, type)) throw invalidArgValue('type', type);
  requireTls();
  lists[type] ??= Object.freeze([...new Set(readers[type]())]);
  return lists[type];
}

export function setDefaultCACertificates(certs) {
  validateArray(certs, 'certs');
  requireTls();
  const found = Array.from(certs).flatMap((cert, i) => {
    if (typeof cert === 'string' || ArrayBuffer.isView(cert)) return binding.splitCertificates(pemOf(cert));
    throw invalidArgType(`certs[${i}]`, ['string', 'ArrayBufferView'], cert);
  });
  if (certs.length > 0 && found.length === 0) {
    const message = 'No valid certificates found in the provided array';
    throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', message);
  }
  lists.default = Object.freeze([...new Set(found)]);
  defaults = new binding.Authorities(false, false, lists.default.join(''));
}

/** The native set of today's default authorities. */
export function defaultAuthorities() {
  requireTls();
  defaults ??= withExtra((text) => new binding.Authorities(trustsBundled(), trustsSystem(), text));
  return defaults;
}

// tls.createSecureContext: one side's certificate, whom it trusts, and the protocols that it speaks.

import * as binding from 'native:tls';
import { codedError, notImplemented } from '../internal/errors.js';
import { validateInt32, validateString } from '../internal/validators.js';
import { pemText, trustFor } from './authorities.js';
import { selectCiphers } from './ciphers.js';
import { libraryError } from './errors.js';
import { warnOfContextOptions } from './ignored.js';
import { settings } from './settings.js';

const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const METHOD = /^(?<protocol>TLS|SSLv23|SSLv2|SSLv3|TLSv1|TLSv1_1|TLSv1_2)(_client|_server)?_method$/;
const CURVES = {
  x25519: 'X25519',
  prime256v1: 'secp256r1',
  secp256r1: 'secp256r1',
  'p-256': 'secp256r1',
  secp384r1: 'secp384r1',
  'p-384': 'secp384r1',
};
const SSL_OP_NO_VERSION = { 'TLSv1.2': 0x8000000, 'TLSv1.3': 0x20000000 };
const UNSUPPORTED_OPTIONS = ['pfx', 'privateKeyEngine', 'privateKeyIdentifier', 'clientCertEngine'];

const isGiven = (value) => value !== undefined && value !== null;

function rankOf(version, bound) {
  if (VERSIONS.includes(version)) return VERSIONS.indexOf(version);
  const message = `${JSON.stringify(version)} is not a valid ${bound} TLS protocol version`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
}

function boundsOf({ secureProtocol, minVersion, maxVersion }) {
  const bounds = [minVersion ?? settings.DEFAULT_MIN_VERSION, maxVersion ?? settings.DEFAULT_MAX_VERSION];
  if (!secureProtocol) return bounds;
  if (isGiven(minVersion ?? maxVersion)) {
    const message = `TLS protocol version "${minVersion ?? maxVersion}" conflicts with secureProtocol "${secureProtocol}"`;
    throw codedError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', message);
  }
  const protocol = METHOD.exec(secureProtocol)?.groups.protocol;
  if (protocol === 'TLS') return [VERSIONS[0], VERSIONS.at(-1)];
  if (protocol === 'SSLv23') return [bounds[0], 'TLSv1.2'];
  if (protocol?.startsWith('TLS')) return [protocol.replace('_', '.'), protocol.replace('_', '.')];
  const message = protocol ? `${protocol} methods disabled` : `Unknown method: ${secureProtocol}`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD', message);
}

function allowedVersions(options) {
  const [lowest, highest] = boundsOf(options);
  const inRange = VERSIONS.slice(rankOf(lowest, 'minimum'), rankOf(highest, 'maximum') + 1);
  return inRange.filter((version) => !(options.secureOptions & SSL_OP_NO_VERSION[version]));
}

function allowedCiphers({ ciphers }) {
  if (isGiven(ciphers)) validateString(ciphers, 'options.ciphers');
  const names = selectCiphers(ciphers || settings.DEFAULT_CIPHERS);
  if (names.length === 0) throw libraryError('SSL routines', 'no cipher match');
  return names;
}

/** An empty list stands for all. */
function allowedCurves({ ecdhCurve = settings.DEFAULT_ECDH_CURVE }) {
  validateString(ecdhCurve, 'options.ecdhCurve');
  if (ecdhCurve === 'auto') return [];
  const names = ecdhCurve
    .toLowerCase()
    .split(':')
    .filter((name) => Object.hasOwn(CURVES, name));
  if (names.length === 0) throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Failed to set ECDH curve');
  return names.map((name) => CURVES[name]);
}

const pemList = (value, name) =>
  (value ? [value].flat() : []).map((item) => pemText(item?.pem ?? item, name));

/** The `context` of a SecureContext. */
class Context {
  #sources;
  #trust;

  constructor(options) {
    const unsupported = UNSUPPORTED_OPTIONS.find((name) => options[name]);
    if (unsupported) throw notImplemented(`The TLS option "${unsupported}"`);
    for (const name of ['passphrase', 'sessionIdContext', 'sigalgs']) {
      if (isGiven(options[name])) validateString(options[name], `options.${name}`);
    }
    if (isGiven(options.sessionTimeout)) validateInt32(options.sessionTimeout, 'options.sessionTimeout', 0);
    warnOfContextOptions(options);
    const versions = allowedVersions(options);
    this.#sources = {
      ca: options.ca ? pemList(options.ca, 'options.ca') : undefined,
      extra: [],
      crl: pemList(options.crl, 'options.crl'),
      allowPartialChain: Boolean(options.allowPartialTrustChain),
    };
    const chains = pemList(options.cert, 'options.cert');
    const keys = pemList(options.key, 'options.key');
    if (keys.some((key) => /^(-----BEGIN ENCRYPTED|Proc-Type: 4,ENCRYPTED)/m.test(key))) {
      throw notImplemented('A private key that is encrypted with a passphrase');
    }
    const prefersOwnOrder = options.honorCipherOrder ?? true;
    const result = binding.createContext(
      chains,
      keys,
      this.#sources.ca?.join('\n') ?? '',
      versions,
      allowedCiphers(options),
      allowedCurves(options),
      Boolean(prefersOwnOrder),
    );
    if (Array.isArray(result)) throw libraryError(...result);
    this.native = result;
    // A revocation list that cannot be read is an error now, not at the first connection.
    if (this.#sources.crl.length > 0 && !this.trust)
      throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Failed to parse CRL');
  }

  /** Made at first use, since a server that asks for no certificate never needs it. */
  get trust() {
    this.#trust ??= trustFor(this.#sources);
    return this.#trust;
  }

  addCACert(certificate) {
    this.#sources.extra.push(pemText(certificate, 'cert'));
    this.#trust = undefined;
  }
}

export function SecureContext(options) {
  if (!(this instanceof SecureContext)) return new SecureContext(options);
  if (!binding.createContext) throw notImplemented('TLS without the "tls" feature');
  this.context = new Context(options ?? {});
}

export function createSecureContext(options) {
  return new SecureContext(options);
}

/** The inner context of a SecureContext, which callbacks may also give bare. */
export function contextOf(secureContext) {
  const context = secureContext?.context ?? secureContext;
  if (context instanceof Context) return context;
  throw codedError(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
}

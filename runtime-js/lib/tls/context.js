// tls.createSecureContext: one side's certificate, whom it trusts, and the protocols that it speaks.

import * as binding from 'native:tls';
import { codedError, invalidArgType, invalidArgValue, notImplemented } from '../internal/errors.js';
import { validateBuffer, validateInt32, validateString } from '../internal/validators.js';
import { defaultAuthorities } from './authorities.js';
import { requireTls } from './errors.js';
import { bytesOf, pemOf } from './pem.js';
import { settings } from './settings.js';
import { limitVersions, requireTls13 } from './versions.js';

const SSL_OP_CIPHER_SERVER_PREFERENCE = 0x400000;
const TICKET_KEYS_SIZE = 48;
const MODERN_SUITE = /^!?TLS_/;

const isGiven = (value) => value !== undefined && value !== null;
const listOf = (value) => (Array.isArray(value) ? value : value ? [value] : []);

/** OpenSSL takes the suites of TLS 1.3 apart from the others. The last list is kept, since it seldom changes. */
let lastCiphers;

function splitCiphers(list) {
  if (lastCiphers?.list === list) return lastCiphers;
  const terms = list.split(':');
  const modern = terms.filter((term) => MODERN_SUITE.test(term)).join(':');
  const classic = terms.filter((term) => term && !MODERN_SUITE.test(term)).join(':');
  if (!modern && !classic) throw invalidArgValue('options.ciphers', terms);
  lastCiphers = { list, modern, classic };
  return lastCiphers;
}

function chooseAlgorithms(context, { ciphers, sigalgs, ecdhCurve = settings.DEFAULT_ECDH_CURVE, dhparam }) {
  if (isGiven(ciphers)) validateString(ciphers, 'options.ciphers');
  const { modern, classic } = splitCiphers(ciphers || settings.DEFAULT_CIPHERS);
  if (modern) context.setCipherSuites(modern);
  context.setCiphers(classic);
  if (!classic) requireTls13(context);
  if (isGiven(sigalgs)) {
    validateString(sigalgs, 'options.sigalgs');
    if (sigalgs === '') throw invalidArgValue('options.sigalgs', sigalgs);
    context.setSigalgs(sigalgs);
  }
  validateString(ecdhCurve, 'options.ecdhCurve');
  context.setECDHCurve(ecdhCurve);
  if (!isGiven(dhparam)) return;
  const bits = context.setDHParam(dhparam === 'auto' ? undefined : pemOf(dhparam, 'options.dhparam'));
  if (bits < 2048) process.emitWarning('DH parameter is less than 2048 bits', 'SecurityWarning');
}

function chooseTrust(context, { ca, crl, allowPartialTrustChain }) {
  if (!ca) context.useAuthorities(defaultAuthorities());
  for (const item of listOf(ca)) context.addCACert(pemOf(item, 'options.ca'));
  for (const item of listOf(crl)) context.addCRL(pemOf(item, 'options.crl'));
  if (allowPartialTrustChain) context.setAllowPartialTrustChain();
}

function passphraseOf(item, shared) {
  const passphrase = item?.passphrase ?? shared;
  if (isGiven(passphrase)) validateString(passphrase, 'options.passphrase');
  return passphrase;
}

function chooseIdentity(context, { cert, key, pfx, passphrase }) {
  for (const item of listOf(cert)) context.setCert(pemOf(item, 'options.cert'));
  for (const item of listOf(key)) {
    const pem = Array.isArray(key) ? (item?.pem ?? item) : item;
    context.setKey(pemOf(pem, 'options.key'), passphraseOf(item, passphrase));
  }
  for (const item of listOf(pfx)) {
    const archive = item?.buf ?? item;
    if (typeof archive !== 'string' && !ArrayBuffer.isView(archive)) {
      throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Unable to load PFX certificate');
    }
    const secret = item.passphrase || passphrase;
    context.loadPKCS12(archive, ArrayBuffer.isView(secret) ? bytesOf(secret).toString() : secret);
  }
}

function refuseEngines({ privateKeyIdentifier, privateKeyEngine, clientCertEngine }) {
  const given = isGiven(privateKeyIdentifier) ? { privateKeyIdentifier, privateKeyEngine } : {};
  if (isGiven(clientCertEngine)) given.clientCertEngine = clientCertEngine;
  const entries = Object.entries(given);
  for (const [name, value] of entries) {
    if (!isGiven(value)) throw invalidArgValue(`options.${name}`, value);
    if (typeof value !== 'string')
      throw invalidArgType(`options.${name}`, ['string', 'null', 'undefined'], value);
  }
  if (entries.length === 0) return;
  throw codedError(
    Error,
    'ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED',
    'Custom engines not supported by this OpenSSL',
  );
}

function chooseSessions(context, { sessionIdContext, sessionTimeout, ticketKeys }) {
  if (isGiven(sessionIdContext)) {
    validateString(sessionIdContext, 'options.sessionIdContext');
    context.setSessionIdContext(sessionIdContext);
  }
  if (isGiven(ticketKeys)) {
    validateBuffer(ticketKeys, 'options.ticketKeys');
    if (ticketKeys.byteLength !== TICKET_KEYS_SIZE) {
      throw invalidArgValue('options.ticketKeys', ticketKeys.byteLength, 'must be exactly 48 bytes');
    }
    context.setTicketKeys(ticketKeys);
  }
  if (isGiven(sessionTimeout)) {
    validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
    context.setSessionTimeout(sessionTimeout);
  }
}

export function SecureContext(secureProtocol, secureOptions, minVersion, maxVersion) {
  if (!(this instanceof SecureContext)) {
    return new SecureContext(secureProtocol, secureOptions, minVersion, maxVersion);
  }
  requireTls();
  this.context = new binding.SecureContext();
  limitVersions(this.context, secureProtocol, minVersion, maxVersion);
  if (secureOptions) this.context.setOptions(secureOptions);
}

export function createSecureContext(given) {
  const options = given || {};
  const { secureProtocol, secureOptions, minVersion, maxVersion } = options;
  const secureContext = new SecureContext(secureProtocol, secureOptions, minVersion, maxVersion);
  const { context } = secureContext;
  if (options.honorCipherOrder) context.setOptions(SSL_OP_CIPHER_SERVER_PREFERENCE);
  // The list of ciphers comes first, since it sets the security level that keys must meet.
  chooseAlgorithms(context, options);
  chooseTrust(context, options);
  chooseIdentity(context, options);
  refuseEngines(options);
  chooseSessions(context, options);
  return secureContext;
}

/** The inner context of a SecureContext, which callbacks may also give bare. */
export function contextOf(secureContext) {
  const context = secureContext?.context ?? secureContext;
  return binding.SecureContext && context instanceof binding.SecureContext ? context : undefined;
}

let cipherNames;

export function getCiphers() {
  if (!cipherNames) {
    const { context } = new SecureContext();
    // OpenSSL leaves these two out unless they are named.
    const names = [...context.getCiphers(), 'TLS_AES_128_CCM_8_SHA256', 'TLS_AES_128_CCM_SHA256'];
    cipherNames = names.map((name) => name.toLowerCase()).sort();
  }
  return [...cipherNames];
}

Object.assign(binding.SecureContext?.prototype ?? {}, {
  addRootCerts() {
    this.useAuthorities(defaultAuthorities());
  },

  enableTicketKeyCallback() {
    throw notImplemented('context.enableTicketKeyCallback()');
  },
});

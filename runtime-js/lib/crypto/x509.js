// `X509Certificate`, and the plain object in which `node:tls` describes a certificate.

import { digestSync } from 'native:crypto';
import { load } from 'native:loader';
import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import { kClone, kDeserialize } from '../internal/transfer.js';
import { validateBoolean, validateObject, validateString } from '../internal/validators.js';
import { fieldsOf, INSPECT } from '../internal/web-idl/interface.js';
import { createSlot } from '../internal/web-idl/slot.js';
import { DATA_TYPES, keySlot } from './arguments.js';
import { asymmetricTypeOf, keyObjectOf } from './keys/objects.js';
import { openssl } from './openssl.js';

/** Holds the native `handle`, the `issuer` if TLS gave one, and the objects that have been handed out. */
const slot = createSlot('X509Certificate');

const handleOf = (certificate) => slot.of(certificate).handle;

const SHOWN =
  `subject subjectAltName issuer infoAccess validFrom validTo validFromDate validToDate fingerprint
  fingerprint256 fingerprint512 keyUsage serialNumber signatureAlgorithm signatureAlgorithmOid`.split(/\s+/);

/** OpenSSL's flag for each value of `subject`. */
const SUBJECT_FLAGS = { __proto__: null, default: 0, always: 0x1, never: 0x20 };

/** The default of each switch, and OpenSSL's flag for the other value. */
const SWITCHES = {
  wildcards: [true, 0x2],
  partialWildcards: [true, 0x4],
  multiLabelWildcards: [false, 0x8],
  singleLabelSubdomains: [false, 0x10],
};

function matchFlags(options = {}) {
  validateObject(options, 'options');
  const { subject = 'default' } = options;
  validateString(subject, 'options.subject');
  if (!(subject in SUBJECT_FLAGS)) throw invalidArgValue('options.subject', subject);
  let flags = SUBJECT_FLAGS[subject];
  for (const [name, [usual, flag]] of Object.entries(SWITCHES)) {
    const { [name]: value = usual } = options;
    validateBoolean(value, `options.${name}`);
    if (value !== usual) flags |= flag;
  }
  return flags;
}

function keyHandleOf(key, type) {
  if (!keySlot.has(key)) throw invalidArgType('pkey', 'KeyObject', key);
  if (keySlot.of(key).type !== type) throw invalidArgValue('pkey', key);
  return keySlot.of(key).handle;
}

const upperHex = (bytes) => bytes.toString('hex').toUpperCase();

const fingerprintOf = (der, hash) =>
  upperHex(digestSync(hash, undefined, der))
    .match(/../g)
    .join(':');

/** A field that is repeated becomes an array. */
function nameObject(fields) {
  if (!fields) return undefined;
  const name = { __proto__: null };
  for (const [field, value] of fields) name[field] = field in name ? [name[field], value].flat() : value;
  return name;
}

function accessObject(lines) {
  if (!lines) return undefined;
  const access = { __proto__: null };
  for (const line of lines) {
    const colon = line.indexOf(':');
    const [method, location] = [line.slice(0, colon), line.slice(colon + 1)];
    access[method] ??= [];
    access[method].push(location.startsWith('"') ? JSON.parse(location) : location);
  }
  return access;
}

/** A key that OpenSSL cannot read has no fields, and the rest of its certificate is still described. */
function keyFields(handle) {
  let key;
  try {
    key = handle.publicKey();
  } catch {
    return {};
  }
  const type = asymmetricTypeOf(key);
  if (type === 'rsa' || type === 'rsa-pss') {
    return {
      modulus: upperHex(key.number('n')),
      exponent: `0x${upperHex(key.number('e')).replace(/^0/, '')}`,
      pubkey: key.encodePublic('spki', false),
      bits: key.bits,
    };
  }
  if (type !== 'ec') return {};
  const curve = key.text('group');
  const [asn1Curve, nistCurve] = curve ? openssl.describeCurve(curve) : [];
  return { pubkey: key.bytes('pub'), bits: key.bits, asn1Curve, nistCurve };
}

function describe(handle) {
  const raw = handle.toDer();
  const { modulus, exponent, pubkey, bits, asn1Curve, nistCurve } = keyFields(handle);
  return {
    subject: nameObject(handle.nameFields(false)),
    issuer: nameObject(handle.nameFields(true)),
    subjectaltname: handle.alternativeNames()?.join(', '),
    infoAccess: accessObject(handle.informationAccess()),
    ca: handle.isAuthority(),
    modulus,
    exponent,
    pubkey,
    bits,
    valid_from: handle.validityText(false),
    valid_to: handle.validityText(true),
    fingerprint: fingerprintOf(raw, 'sha1'),
    fingerprint256: fingerprintOf(raw, 'sha256'),
    fingerprint512: fingerprintOf(raw, 'sha512'),
    ext_key_usage: handle.extendedKeyUsage(),
    serialNumber: handle.serialNumber(),
    raw,
    asn1Curve,
    nistCurve,
  };
}

export class X509Certificate {
  constructor(buffer) {
    if (typeof buffer !== 'string' && !ArrayBuffer.isView(buffer))
      throw invalidArgType('buffer', DATA_TYPES, buffer);
    slot.attach(this, { handle: new openssl.Certificate(buffer), issuer: undefined });
  }

  static [kDeserialize](der) {
    return new X509Certificate(der);
  }

  get subject() {
    return handleOf(this).name(false);
  }

  get subjectAltName() {
    return handleOf(this).alternativeNames()?.join(', ');
  }

  get issuer() {
    return handleOf(this).name(true);
  }

  get issuerCertificate() {
    return slot.of(this).issuer;
  }

  get infoAccess() {
    return handleOf(this).informationAccess()?.join('\n');
  }

  get validFrom() {
    return handleOf(this).validityText(false);
  }

  get validTo() {
    return handleOf(this).validityText(true);
  }

  get validFromDate() {
    return new Date(handleOf(this).validityTime(false));
  }

  get validToDate() {
    return new Date(handleOf(this).validityTime(true));
  }

  get fingerprint() {
    return fingerprintOf(handleOf(this).toDer(), 'sha1');
  }

  get fingerprint256() {
    return fingerprintOf(handleOf(this).toDer(), 'sha256');
  }

  get fingerprint512() {
    return fingerprintOf(handleOf(this).toDer(), 'sha512');
  }

  get keyUsage() {
    return handleOf(this).extendedKeyUsage();
  }

  get serialNumber() {
    return handleOf(this).serialNumber();
  }

  get signatureAlgorithm() {
    return handleOf(this).signatureAlgorithm()[0];
  }

  get signatureAlgorithmOid() {
    return handleOf(this).signatureAlgorithm()[1];
  }

  get raw() {
    const state = slot.of(this);
    state.raw ??= state.handle.toDer();
    return state.raw;
  }

  get publicKey() {
    const state = slot.of(this);
    state.publicKey ??= keyObjectOf('public', state.handle.publicKey());
    return state.publicKey;
  }

  toString() {
    return handleOf(this).toPem().toString('latin1');
  }

  toJSON() {
    return this.toString();
  }

  get ca() {
    return handleOf(this).isAuthority();
  }

  checkHost(name, options) {
    validateString(name, 'name');
    return handleOf(this).checkHost(name, matchFlags(options));
  }

  checkEmail(email, options) {
    validateString(email, 'email');
    return handleOf(this).checkEmail(email, matchFlags(options)) ? email : undefined;
  }

  checkIP(ip, options) {
    validateString(ip, 'ip');
    return handleOf(this).checkIP(ip, matchFlags(options)) ? ip : undefined;
  }

  checkIssued(otherCert) {
    if (!slot.has(otherCert)) throw invalidArgType('otherCert', 'X509Certificate', otherCert);
    return handleOf(this).isIssuedBy(handleOf(otherCert));
  }

  checkPrivateKey(privateKey) {
    return handleOf(this).matchesPrivateKey(keyHandleOf(privateKey, 'private'));
  }

  verify(publicKey) {
    return handleOf(this).isSignedBy(keyHandleOf(publicKey, 'public'));
  }

  toLegacyObject() {
    return describe(handleOf(this));
  }

  [INSPECT](depth, options) {
    if (depth < 0) return this;
    return `X509Certificate ${load('util/inspect/index.js').inspect(fieldsOf(this, SHOWN), { ...options, depth })}`;
  }

  [kClone]() {
    return { data: handleOf(this).toDer(), deserializeInfo: 'crypto/x509.js:X509Certificate' };
  }
}

/**
 * The first certificate of a chain, with each next one as the `issuerCertificate` of the last.
 * @param {Uint8Array[]} chain In DER.
 */
export function certificateOfChain(chain) {
  return chain.reduceRight((issuer, der) => {
    const certificate = new X509Certificate(der);
    slot.of(certificate).issuer = issuer;
    return certificate;
  }, undefined);
}

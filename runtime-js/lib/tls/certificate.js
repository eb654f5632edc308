// Certificates as the plain objects that `getPeerCertificate` gives.

import { describeCertificate } from 'native:tls';
import { Buffer } from '../buffer/buffer.js';

/** A name that comes more than once, or any name when `isAlwaysList`, gets an array. */
function group(pairs, isAlwaysList) {
  const groups = { __proto__: null };
  for (const [name, value] of pairs) {
    if (name in groups) groups[name] = [groups[name], value].flat();
    else groups[name] = isAlwaysList ? [value] : value;
  }
  return groups;
}

/** @param {Buffer} raw The certificate in DER. */
export function toCertificateObject(raw) {
  const fields = describeCertificate(raw) ?? { subject: [], issuer: [] };
  return {
    subject: group(fields.subject),
    issuer: group(fields.issuer),
    subjectaltname: fields.subjectaltname ?? undefined,
    infoAccess: fields.infoAccess ? group(fields.infoAccess, true) : undefined,
    ca: fields.ca,
    modulus: fields.key?.modulus,
    exponent: fields.key?.exponent,
    pubkey: fields.key?.pubkey && Buffer.from(fields.key.pubkey, 'hex'),
    bits: fields.key?.bits,
    valid_from: fields.validFrom,
    valid_to: fields.validTo,
    fingerprint: fields.sha1,
    fingerprint256: fields.sha256,
    fingerprint512: fields.sha512,
    ext_key_usage: fields.extendedKeyUsage ?? undefined,
    serialNumber: fields.serialNumber,
    raw,
    asn1Curve: fields.key?.asn1Curve,
    nistCurve: fields.key?.nistCurve,
  };
}

/** Links each certificate to the next as its `issuerCertificate`. A root is its own issuer. */
export function toLinkedChain(chain) {
  const objects = chain.map(toCertificateObject);
  objects.forEach((object, i) => {
    const isRoot = JSON.stringify(object.subject) === JSON.stringify(object.issuer);
    if (objects[i + 1] || isRoot) object.issuerCertificate = objects[i + 1] ?? object;
  });
  return objects[0];
}

// Certificates in DER, as the objects that a socket gives.

import { load } from 'native:loader';

/** The first of `chain`, with each next one as an `issuerCertificate`. */
export const toX509 = (...chain) => load('crypto/x509.js').certificateOfChain(chain);

export const toCertificateObject = (der) => toX509(der).toLegacyObject();

/** Links each certificate to the next as its `issuerCertificate`. A root is its own issuer. */
export function toLinkedObjects(chain, isRooted) {
  const objects = chain.map(toCertificateObject);
  objects.forEach((object, i) => {
    if (objects[i + 1] || isRooted) object.issuerCertificate = objects[i + 1] ?? object;
  });
  return objects[0];
}

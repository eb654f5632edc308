// Whether a certificate is for the host that was asked for (RFC 6125).

import { canonicalAddress } from 'native:net';
import { codedError } from '../internal/errors.js';
import { isIP } from '../net/ip.js';

const labelsOf = (name) =>
  name
    .replace(/\.$/, '')
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .split('.');

const canonical = (ip) => canonicalAddress(ip, isIP(ip) === 6);

/** One `*` may stand in the first label, of a name that has at least three. */
function matches(host, pattern) {
  if (!pattern || /[^!-\x7f]/.test(pattern)) return false;
  const [hostLabel, ...hostDomain] = labelsOf(host);
  const [label, ...domain] = labelsOf(pattern);
  if (label === '' || domain.includes('')) return false;
  if (domain.length !== hostDomain.length || domain.some((part, i) => part !== hostDomain[i])) return false;
  const pieces = label.split('*');
  if (pieces.length === 1 || label.includes('xn--')) return label === hostLabel;
  const [prefix, suffix] = pieces;
  const fits = hostLabel.length >= prefix.length + suffix.length;
  return (
    pieces.length === 2 &&
    domain.length >= 2 &&
    fits &&
    hostLabel.startsWith(prefix) &&
    hostLabel.endsWith(suffix)
  );
}

function unquote(literal) {
  try {
    return JSON.parse(literal);
  } catch {
    throw codedError(SyntaxError, 'ERR_TLS_CERT_ALTNAME_FORMAT', 'Invalid subject alternative name string');
  }
}

/** The values of one kind in a `subjectaltname`. A value with a comma or a quote in it is there as JSON. */
function alternativeNames(list, kind) {
  const entries = list?.match(/(?:"(?:[^"\\]|\\.)*"|[^,]|,(?! ))+/g) ?? [];
  return entries
    .map((entry) => entry.trimStart())
    .filter((entry) => entry.startsWith(`${kind}:`))
    .map((entry) => entry.slice(kind.length + 1))
    .map((value) => (value.startsWith('"') ? unquote(value) : value));
}

function mismatch(host, { subject, subjectaltname }) {
  if (isIP(host)) {
    const addresses = alternativeNames(subjectaltname, 'IP Address').map(canonical);
    return (
      !addresses.includes(canonical(host)) && `IP: ${host} is not in the cert's list: ${addresses.join(', ')}`
    );
  }
  const isHost = (pattern) => matches(host, pattern);
  const shown = host.replace(/\.$/, '');
  const names = alternativeNames(subjectaltname, 'DNS');
  if (names.length > 0)
    return !names.some(isHost) && `Host: ${shown}. is not in the cert's altnames: ${subjectaltname}`;
  if (!subject?.CN) return 'Cert does not contain a DNS name';
  return ![subject.CN].flat().some(isHost) && `Host: ${shown}. is not cert's CN: ${subject.CN}`;
}

/** @returns {Error | undefined} */
export function checkServerIdentity(hostname, cert) {
  const host = `${hostname}`;
  const reason = mismatch(host, cert);
  if (!reason) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return codedError(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', message, {
    reason,
    host: host.replace(/\.$/, ''),
    cert,
  });
}

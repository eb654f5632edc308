// The range of protocol versions that options ask for, as OpenSSL's numbers.

import { codedError } from '../internal/errors.js';
import { settings } from './settings.js';

const VERSIONS = { __proto__: null, TLSv1: 0x301, 'TLSv1.1': 0x302, 'TLSv1.2': 0x303, 'TLSv1.3': 0x304 };
const METHOD = /^(?<protocol>TLS|SSLv23|SSLv2|SSLv3|TLSv1|TLSv1_1|TLSv1_2)(_client|_server)?_method$/;

function numberOf(version, bound) {
  if (typeof version === 'string' && version in VERSIONS) return VERSIONS[version];
  const message = `${JSON.stringify(version)} is not a valid ${bound} TLS protocol version`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
}

function namedBounds(secureProtocol, minVersion, maxVersion) {
  const bounds = [minVersion ?? settings.DEFAULT_MIN_VERSION, maxVersion ?? settings.DEFAULT_MAX_VERSION];
  if (!secureProtocol) return bounds;
  const conflicting = minVersion ?? maxVersion ?? null;
  if (conflicting !== null) {
    const message = `TLS protocol version "${conflicting}" conflicts with secureProtocol "${secureProtocol}"`;
    throw codedError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', message);
  }
  const protocol = METHOD.exec(secureProtocol)?.groups.protocol;
  if (protocol === 'TLS') return ['TLSv1', 'TLSv1.3'];
  if (protocol === 'SSLv23') return [bounds[0], 'TLSv1.2'];
  if (protocol?.startsWith('TLS')) return [protocol.replace('_', '.'), protocol.replace('_', '.')];
  const message = protocol ? `${protocol} methods disabled` : `Unknown method: ${secureProtocol}`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD', message);
}

export function limitVersions(context, secureProtocol, minVersion, maxVersion) {
  const [lowest, highest] = namedBounds(secureProtocol, minVersion, maxVersion);
  context.setMinProto(numberOf(lowest, 'minimum'));
  context.setMaxProto(numberOf(highest, 'maximum'));
}

/** With suites for TLS 1.3 alone, a peer should hear that the version is wrong, and not the suite. */
export function requireTls13(context) {
  if (context.getMaxProto() === VERSIONS['TLSv1.3']) context.setMinProto(VERSIONS['TLSv1.3']);
}

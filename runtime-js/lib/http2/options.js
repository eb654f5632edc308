// The options that servers and clients share. `native:http2` reads the limits from the result.

import { validateArray, validateBoolean, validateObject, validateUint32 } from '../internal/validators.js';
import { http2Error } from './errors.js';
import { MAX_CUSTOM_SETTINGS } from './settings.js';

const CHECKS = Object.entries({
  settings: validateObject,
  remoteCustomSettings: validateArray,
  maxSessionInvalidFrames: validateUint32,
  maxSessionRejectedStreams: validateUint32,
  unknownProtocolTimeout: validateUint32,
  strictSingleValueFields: validateBoolean,
});

/** A checked copy. */
export function sessionOptions(given = {}) {
  validateObject(given, 'options');
  const options = { ...given };
  for (const [name, check] of CHECKS)
    if (options[name] !== undefined) check(options[name], `options.${name}`);
  if (options.remoteCustomSettings?.length > MAX_CUSTOM_SETTINGS)
    throw http2Error('TOO_MANY_CUSTOM_SETTINGS');
  options.settings = { ...options.settings };
  return options;
}

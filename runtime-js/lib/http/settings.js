// Parser settings that come from the command line.

import { runtimeOptions } from 'native:options';
import { validateBoolean, validateInteger } from '../internal/validators.js';

const DEFAULT_MAX_FIELDS = 1000;

export const maxHeaderSize = runtimeOptions.network.maxHttpHeaderSize ?? 16 * 1024;

let hasWarned = false;

/** Whether `--insecure-http-parser` was given. The first use of it warns. */
export function isLenient() {
  if (!runtimeOptions.network.insecureHttpParser) return false;
  if (!hasWarned) process.emitWarning('Using insecure HTTP parsing');
  hasWarned = true;
  return true;
}

/** Checks the parser's options, which servers and requests share, and copies them to `target`. */
export function adoptParserOptions(target, options, prefix) {
  if (options.maxHeaderSize !== undefined) validateInteger(options.maxHeaderSize, 'maxHeaderSize', 0);
  target.maxHeaderSize = options.maxHeaderSize;
  for (const name of ['insecureHTTPParser', 'joinDuplicateHeaders']) {
    if (options[name] !== undefined) validateBoolean(options[name], prefix + name);
    target[name] = options[name];
  }
}

/** The limits of a parser for `owner`, a server or a request. */
export function parserLimits(owner) {
  const count = typeof owner.maxHeadersCount === 'number' ? owner.maxHeadersCount : DEFAULT_MAX_FIELDS;
  return {
    size: owner.maxHeaderSize || maxHeaderSize,
    count: count >= 1 ? count : Number.MAX_SAFE_INTEGER,
    lenient: owner.insecureHTTPParser ?? isLenient(),
  };
}

/** Parsers are cheap here and are not pooled, so this only holds what `setMaxIdleHTTPParsers` is given. */
export const parsers = { max: 1000 };

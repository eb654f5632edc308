// `node:util`. Nearly every package loads it for one or two functions, so each part is compiled on first use.

import { load, requireBuiltin } from 'native:loader';
import { parseEnv as parseEnvText, stripEscapes } from 'native:util';
import { defineLazy, defineLazyExports } from '../internal/lazy.js';

const errors = () => load('internal/errors.js');
const validators = () => load('internal/validators.js');
const warnDeprecated = (message, code) => load('util/deprecate.js').warnDeprecated(message, code);

const util = {
  inherits(child, parent) {
    if (child === undefined || child === null) throw errors().invalidArgType('ctor', 'Function', child);
    if (parent === undefined || parent === null)
      throw errors().invalidArgType('superCtor', 'Function', parent);
    if (parent.prototype === undefined)
      throw errors().invalidArgType('superCtor.prototype', 'Object', undefined);
    Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
    Object.setPrototypeOf(child.prototype, parent.prototype);
  },

  isDeepStrictEqual(a, b, skipPrototype) {
    return load('assert/deep-equal.js').isDeepStrictEqual(a, b, skipPrototype);
  },

  parseEnv(content) {
    validators().validateString(content, 'content');
    return Object.fromEntries(parseEnvText(content));
  },

  stripVTControlCharacters(text) {
    if (typeof text !== 'string') throw errors().invalidArgType('str', 'string', text);
    return stripEscapes(text);
  },

  toUSVString: (text) => `${text}`.toWellFormed(),

  isArray(value) {
    warnDeprecated('The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.', 'DEP0044');
    return Array.isArray(value);
  },

  _extend(target, source) {
    warnDeprecated('The `util._extend` API is deprecated. Please use Object.assign() instead.', 'DEP0060');
    return typeof source === 'object' ? Object.assign(target, source) : target;
  },

  setTraceSigInt(enabled) {
    load('native:process').setTraceSigInt(Boolean(enabled));
  },
};

defineLazyExports(util, 'util/inspect/index.js', ['inspect']);
defineLazyExports(util, 'util/format.js', ['format', 'formatWithOptions']);
defineLazyExports(util, 'util/promisify.js', ['promisify']);
defineLazyExports(util, 'util/callbackify.js', ['callbackify']);
defineLazyExports(util, 'util/deprecate.js', ['deprecate']);
defineLazyExports(util, 'util/debuglog.js', ['debuglog']);
defineLazyExports(util, 'util/style-text.js', ['styleText']);
defineLazyExports(util, 'util/call-sites.js', ['getCallSites']);
defineLazyExports(util, 'util/abort.js', [
  'aborted',
  'transferableAbortController',
  'transferableAbortSignal',
]);
defineLazyExports(util, 'util/parse-args.js', ['parseArgs']);
defineLazyExports(util, 'util/mime.js', ['MIMEType', 'MIMEParams']);
defineLazyExports(util, 'util/diff.js', ['diff']);
defineLazyExports(util, 'util/system-errors.js', [
  'getSystemErrorMap',
  'getSystemErrorName',
  'getSystemErrorMessage',
  'convertProcessSignalToExitCode',
  '_errnoException',
  '_exceptionWithHostPort',
]);
defineLazyExports(util, 'encoding/index.js', ['TextDecoder', 'TextEncoder']);
defineLazy(util, 'debug', () => load('util/debuglog.js').debuglog);
defineLazy(util, 'types', () => requireBuiltin('util/types'));

export default util;

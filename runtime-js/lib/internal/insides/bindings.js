// `process.binding`. Coil has no such layer, so each of these is the part that packages use, on top of public API.

import { load, requireBuiltin } from 'native:loader';
import { hasInspector, hasIntl, hasTls } from 'native:process';
import { isTerminal } from 'native:tty';
import { isConfined } from 'native:v8';
import { codedError, notImplemented } from '../errors.js';

/** These give a script no power, so they cannot lead around `--permission` or a host's list of modules. */
const HARMLESS = { __proto__: null, buffer: 1, config: 1, constants: 1, natives: 1, util: 1, uv: 1 };

/** Node 24 has these too. It refuses every other name, `http_parser` among them. */
const ABSENT = `cares_wrap contextify fs_event_wrap icu inspector js_stream os pipe_wrap process_wrap
  stream_wrap tcp_wrap tls_wrap udp_wrap zlib`.split(/\s+/);

const TYPE_CHECKS =
  `isAnyArrayBuffer isArrayBuffer isArrayBufferView isAsyncFunction isDataView isDate isExternal
  isMap isMapIterator isNativeError isPromise isRegExp isSet isSetIterator isTypedArray isUint8Array`.split(
    /\s+/,
  );

const pick = (source, names) => Object.fromEntries(names.map((name) => [name, source[name]]));

const MAKERS = {
  __proto__: null,

  buffer: () => pick(requireBuiltin('buffer'), ['kMaxLength', 'kStringMaxLength']),

  config: () => ({ hasInspector, hasIntl, hasOpenSSL: hasTls }),

  constants() {
    const tables = ['os', 'fs', 'crypto', 'zlib'].map((name) => [name, requireBuiltin(name).constants]);
    return { __proto__: null, ...Object.fromEntries(tables) };
  },

  fs: () => load('internal/insides/fs-binding.js').fsBinding,

  /** Most callers want the names alone. The few that evaluate a source get the module from it. */
  natives() {
    const names = requireBuiltin('module').builtinModules.map((name) => name.replace(/^node:/, ''));
    const source = (name) => `module.exports = process.getBuiltinModule('node:${name}');\n`;
    return Object.fromEntries(names.map((name) => [name, source(name)]));
  },

  spawn_sync: () => load('child_process/sync.js').launcher,

  tty_wrap: () => ({ isTTY: isTerminal, TTY: load('internal/insides/terminal-handle.js').TTY }),

  util: () => pick(requireBuiltin('util').types, TYPE_CHECKS),

  uv() {
    const util = requireBuiltin('util');
    const numbers = Array.from(util.getSystemErrorMap(), ([errno, [name]]) => [`UV_${name}`, errno]);
    return {
      errname: util.getSystemErrorName,
      ...Object.fromEntries(numbers),
      getErrorMap: util.getSystemErrorMap,
      getErrorMessage: util.getSystemErrorMessage,
    };
  },
};

const made = new Map();

/** @param {string} name */
export function getBinding(name) {
  if (isConfined && !(name in HARMLESS)) {
    throw codedError(Error, 'ERR_ACCESS_DENIED', 'process.binding', { permission: '', resource: '' });
  }
  if (ABSENT.includes(name)) throw notImplemented(`process.binding('${name}')`);
  if (!MAKERS[name]) throw new Error(`No such module: ${name}`);
  if (!made.has(name)) made.set(name, MAKERS[name]());
  return made.get(name);
}

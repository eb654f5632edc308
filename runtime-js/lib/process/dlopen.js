// `process.dlopen`, which `require` calls for a `.node` file.

import * as addons from 'native:addons';
import { hasAddons, mayLoadAddons, noteGap, process } from 'native:process';
import { codedError } from '../internal/errors.js';

function disabled(filename) {
  const reason = hasAddons ? 'loading addons is disabled' : 'Coil was built without the feature "addons"';
  noteGap(`The addon ${filename} was not loaded, because ${reason}`);
  return codedError(Error, 'ERR_DLOPEN_DISABLED', `Cannot load native addon because ${reason}.`);
}

/** Does not wait for a tick, since the addon may end the process before one. */
export function warnOfMissingSymbols(path, symbols) {
  const warning = new Error(
    `${path} ends the process if it calls one of these undefined symbols: ${symbols}`,
  );
  process.emit('warning', Object.assign(warning, { name: 'Warning', code: 'COIL_MISSING_SYMBOLS' }));
}

export function dlopen(module, filename, flags) {
  if (!mayLoadAddons) throw disabled(String(filename));
  if (arguments.length < 2) {
    throw codedError(TypeError, 'ERR_MISSING_ARGS', 'process.dlopen needs at least 2 arguments');
  }
  const { exports } = module;
  if (exports === undefined || exports === null) {
    throw new TypeError('Cannot convert undefined or null to object');
  }
  const replacement = addons.load(Object(exports), `${filename}`, flags === undefined ? flags : flags | 0);
  if (replacement !== undefined && replacement !== exports) module.exports = replacement;
}

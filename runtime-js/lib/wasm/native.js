// `native:wasm` is empty in a build without WebAssembly, and has no namespace under `--jitless`.

import * as native from 'native:wasm';
import { notImplemented } from '../internal/errors.js';

/** @param {string} feature what needs it, for the error */
export function requireWasm(feature) {
  if (native.WebAssembly === undefined) throw notImplemented(`${feature} without WebAssembly`);
  return native;
}

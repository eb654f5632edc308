// Paths and options, for the functions of `fs` that keep them or take them apart.

import { checkEncoding, pathText } from 'native:fs';
import { load } from 'native:loader';

export { pathText };

/** The path of a `file:` URL, and anything else as it is. */
export function withoutUrl(path) {
  if (typeof path === 'string') return path;
  const { fileURLToPath, isURL } = load('url/convert.js');
  return isURL(path) ? fileURLToPath(path) : path;
}

/** A copy of an argument that is an encoding, an object or left out. Inherited properties count. */
export function optionsOf(value) {
  checkEncoding(value);
  if (typeof value === 'string') return { encoding: value };
  const options = {};
  for (const key in value) options[key] = value[key];
  if (options.signal !== undefined) load('internal/validators.js').validateAbortSignal(options.signal);
  return options;
}

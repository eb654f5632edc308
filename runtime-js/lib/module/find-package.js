import { findPackageManifest } from 'native:module';
import { invalidArgType, missingArgs } from '../internal/errors.js';
import { isURL, pathToFileURL } from '../url/convert.js';

const toHref = (location) => (location.startsWith('/') ? pathToFileURL(location).href : location);

/** The path of the `package.json` that governs `specifier`, or of the package that it names. */
export function findPackageJSON(specifier, base = 'data:') {
  if (arguments.length === 0) throw missingArgs('specifier');
  if (typeof specifier === 'symbol') throw invalidArgType('specifier', 'string', specifier);
  if (typeof base !== 'string' && !isURL(base)) throw invalidArgType('base', 'string', base);
  return findPackageManifest(toHref(`${specifier}`), toHref(`${base}`));
}

// `node:path`, for POSIX paths.

import { load } from 'native:loader';
import { collapse } from 'native:path';
import { defineLazy } from '../internal/lazy.js';
import {
  checkPath,
  endOfName,
  extensionOf,
  joinParts,
  lastName,
  route,
  splitPath,
  withoutSuffix,
} from './names.js';

function normalize(path) {
  checkPath(path);
  const isAbsolute = path[0] === '/';
  const names = collapse(path, !isAbsolute);
  if (names === '' && isAbsolute) return '/';
  return (isAbsolute ? `/${names}` : names || '.') + (path[path.length - 1] === '/' ? '/' : '');
}

function resolve(...paths) {
  let joined = '';
  for (let i = paths.length - 1; i >= 0 && joined[0] !== '/'; i--) {
    const path = paths[i];
    if (typeof path !== 'string') checkPath(path, `paths[${i}]`);
    if (path !== '') joined = `${path}/${joined}`;
  }
  if (joined[0] !== '/') {
    const cwd = process.cwd();
    if (cwd !== '') joined = `${cwd}/${joined}`;
  }
  return joined[0] === '/' ? `/${collapse(joined, false)}` : collapse(joined, true) || '.';
}

const namesOf = (absolute) => (absolute === '/' ? [] : absolute.slice(1).split('/'));

const posix = {
  resolve,
  normalize,

  isAbsolute(path) {
    checkPath(path);
    return path[0] === '/';
  },

  join(...paths) {
    let joined = '';
    for (let i = 0; i < paths.length; i++) {
      const path = paths[i];
      if (typeof path !== 'string') checkPath(path);
      if (path !== '') joined = joined === '' ? path : `${joined}/${path}`;
    }
    return normalize(joined);
  },

  relative(from, to) {
    checkPath(from, 'from');
    checkPath(to, 'to');
    return route(namesOf(resolve(from)), namesOf(resolve(to)), Object.is).join('/');
  },

  toNamespacedPath: (path) => path,

  dirname(path) {
    checkPath(path);
    const slash = path.lastIndexOf('/', endOfName(path, 1) - 1);
    if (slash <= 0) return path[0] === '/' ? '/' : '.';
    return slash === 1 && path[0] === '/' ? '//' : path.slice(0, slash);
  },

  basename(path, suffix) {
    if (suffix !== undefined) checkPath(suffix, 'suffix');
    checkPath(path);
    return withoutSuffix(path, lastName(path, 0), suffix);
  },

  extname(path) {
    checkPath(path);
    return extensionOf(lastName(path, 0));
  },

  format: (parts) => joinParts(parts, '/'),

  parse(path) {
    checkPath(path);
    return splitPath(path, path, path[0] === '/' ? 1 : 0);
  },

  matchesGlob(path, pattern) {
    checkPath(path);
    checkPath(pattern, 'pattern');
    return load('path/glob.js').matchesGlob(path, pattern);
  },

  sep: '/',
  delimiter: ':',
};

defineLazy(posix, 'win32', () => Object.assign(load('path/windows.js').win32, { posix }));
posix.posix = posix;
posix._makeLong = posix.toNamespacedPath;

export default posix;

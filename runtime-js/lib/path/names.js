// The last name in a path and its parts. These work on paths whose separator is `/`.

import { load } from 'native:loader';

export function checkPath(value, name = 'path') {
  if (typeof value !== 'string') throw load('internal/errors.js').invalidArgType(name, 'string', value);
}

/** Where the last name ends, before any trailing separators. It is never less than `floor`. */
export function endOfName(path, floor) {
  let end = path.length;
  while (end > floor && path[end - 1] === '/') end--;
  return end;
}

export function startOfName(path, floor, end) {
  return end === floor ? floor : Math.max(path.lastIndexOf('/', end - 1) + 1, floor);
}

export function lastName(path, floor) {
  const end = endOfName(path, floor);
  return path.slice(startOfName(path, floor, end), end);
}

export function withoutSuffix(path, name, suffix) {
  if (suffix === undefined || suffix === '') return name;
  if (suffix === path) return '';
  return name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

export function extensionOf(name) {
  const dot = name.lastIndexOf('.');
  return dot <= 0 || name === '..' ? '' : name.slice(dot);
}

/** The result of `parse`. `uniform` is `path` with every separator as `/`. */
export function splitPath(path, uniform, rootLength) {
  const end = endOfName(uniform, rootLength);
  const start = startOfName(uniform, rootLength, end);
  const base = path.slice(start, end);
  const ext = extensionOf(base);
  const root = path.slice(0, rootLength);
  const dir = start > rootLength ? path.slice(0, start - 1) : root;
  return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** The opposite of `splitPath`. */
export function joinParts(parts, separator) {
  load('internal/validators.js').validateObject(parts, 'pathObject');
  const { root, ext } = parts;
  const dir = parts.dir || root;
  const base = parts.base || `${parts.name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
  if (!dir) return base;
  return dir === root ? `${dir}${base}` : `${dir}${separator}${base}`;
}

/** The names that lead from one list of names to the other. */
export function route(from, to, areSame) {
  let shared = 0;
  while (shared < from.length && shared < to.length && areSame(from[shared], to[shared])) shared++;
  return new Array(from.length - shared).fill('..').concat(to.slice(shared));
}

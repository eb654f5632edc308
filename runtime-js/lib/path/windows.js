// Windows paths, which have two separators, drives, shares and devices.

import { load } from 'native:loader';
import { collapse } from 'native:path';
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

const DRIVE = /^[a-z]:/i;
const SHARE = /^\/\/([^/]+)\/+([^/]+)/;
const DEVICE_NAMESPACE = /^\/\/[.?](?=\/+[^/])/;
const DEVICE = '(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]):';
const DEVICE_AT_START = new RegExp(`^${DEVICE}`, 'i');
const DEVICE_AS_NAME = new RegExp(`(?:^|\\\\)${DEVICE}`, 'i');
const DEVICE_IN_NAMESPACE = new RegExp(`^//[.?]/${DEVICE}`, 'i');

const forward = (path) => path.replaceAll('\\', '/');
const backward = (path) => path.replaceAll('/', '\\');
const driveLength = (path) => (DRIVE.test(path) ? 2 : 0);
const ignoringCase = (a, b) => a.toLowerCase() === b.toLowerCase();

/** Takes apart a path that has forward slashes. The volume is a drive, a share or a device namespace. */
function splitVolume(path) {
  const namespace = DEVICE_NAMESPACE.exec(path)?.[0];
  if (namespace) return { volume: namespace, rest: path.slice(namespace.length), isRooted: true };
  const share = SHARE.exec(path);
  if (share)
    return { volume: `//${share[1]}/${share[2]}`, rest: path.slice(share[0].length), isRooted: true };
  const length = driveLength(path);
  return { volume: path.slice(0, length), rest: path.slice(length), isRooted: path[length] === '/' };
}

function rootLength(path) {
  const length = SHARE.exec(path)?.[0].length ?? driveLength(path);
  return path[length] === '/' ? length + 1 : length;
}

function normalize(path) {
  checkPath(path);
  const uniform = forward(path);
  const device = (DEVICE_AT_START.exec(uniform) ?? DEVICE_IN_NAMESPACE.exec(uniform))?.[0];
  const { volume, rest, isRooted } = device
    ? { volume: device, rest: uniform.slice(device.length), isRooted: device[0] === '/' }
    : splitVolume(uniform);
  let tail = collapse(rest, !isRooted) || (isRooted ? '' : '.');
  if (tail !== '' && uniform.endsWith('/')) tail += '/';
  if (isRooted) return backward(`${volume}/${tail}`);
  // A relative path must not turn into one that names a drive or a device.
  const isMistakable = device || (volume === '' && (DRIVE.test(tail) || /:(\/|$)/.test(uniform)));
  return backward(`${isMistakable ? './' : ''}${volume}${tail}`);
}

/** Windows keeps a working directory for each drive. */
function workingDirectory(volume) {
  const cwd = forward((volume && process.env[`=${volume}`]) || process.cwd());
  const isElsewhere = volume !== '' && cwd[2] === '/' && !ignoringCase(cwd.slice(0, 2), volume);
  return isElsewhere ? `${volume}/` : cwd;
}

function resolve(...paths) {
  let volume = '';
  let tail = '';
  let isRooted = false;
  for (let i = paths.length - 1; i >= -1 && !(isRooted && volume !== ''); i--) {
    if (i >= 0) checkPath(paths[i], `paths[${i}]`);
    const part = splitVolume(i >= 0 ? forward(paths[i]) : workingDirectory(volume));
    if (volume === '') volume = part.volume;
    if (isRooted || (part.volume !== '' && !ignoringCase(part.volume, volume))) continue;
    tail = `${part.rest}/${tail}`;
    isRooted = part.isRooted;
  }
  return backward(`${volume}${isRooted ? '/' : ''}${collapse(tail, !isRooted)}`) || '.';
}

function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const full = resolve(path);
  if (full.length <= 2) return path;
  if (/^\\\\[^?.]/.test(full)) return `\\\\?\\UNC${full.slice(1)}`;
  return DRIVE.test(full) && full[2] === '\\' ? `\\\\?\\${full}` : full;
}

export const win32 = {
  resolve,
  normalize,

  isAbsolute(path) {
    checkPath(path);
    return /^([a-z]:)?[\\/]/i.test(path);
  },

  join(...paths) {
    for (const path of paths) checkPath(path);
    const parts = paths.filter(Boolean);
    let joined = backward(parts.join('\\'));
    // Only the first part can start a share; separators that meet by joining do not.
    if (!/^[\\/]{2}[^\\/]/.test(parts[0])) joined = joined.replace(/^\\+/, '\\');
    return DEVICE_AS_NAME.test(joined) ? joined : normalize(joined);
  },

  relative(from, to) {
    checkPath(from, 'from');
    checkPath(to, 'to');
    const target = resolve(to);
    const [here, there] = [resolve(from), target].map((path) => path.split('\\').filter(Boolean));
    const shareNothing = here.length > 0 && there.length > 0 && !ignoringCase(here[0], there[0]);
    return shareNothing ? target : route(here, there, ignoringCase).join('\\');
  },

  toNamespacedPath,

  dirname(path) {
    checkPath(path);
    const uniform = forward(path);
    const floor = rootLength(uniform);
    const slash = uniform.lastIndexOf('/', endOfName(uniform, floor) - 1);
    return path.slice(0, Math.max(slash, floor)) || '.';
  },

  basename(path, suffix) {
    if (suffix !== undefined) checkPath(suffix, 'suffix');
    checkPath(path);
    return withoutSuffix(path, lastName(forward(path), driveLength(path)), suffix);
  },

  extname(path) {
    checkPath(path);
    return extensionOf(lastName(forward(path), driveLength(path)));
  },

  format: (parts) => joinParts(parts, '\\'),

  parse(path) {
    checkPath(path);
    const uniform = forward(path);
    return splitPath(path, uniform, rootLength(uniform));
  },

  matchesGlob(path, pattern) {
    checkPath(path);
    checkPath(pattern, 'pattern');
    return load('path/glob.js').matchesGlob(forward(path), pattern);
  },

  sep: '\\',
  delimiter: ';',
};

win32.win32 = win32;
win32._makeLong = toNamespacedPath;

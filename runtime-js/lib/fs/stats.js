// What `stat` and `statfs` return.

import { load } from 'native:loader';
import constants from './constants.js';

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFBLK, S_IFCHR, S_IFIFO, S_IFSOCK } = constants;

const typeOf = (stats) => Number(stats.mode) & S_IFMT;

class StatsBase {
  isDirectory() {
    return typeOf(this) === S_IFDIR;
  }

  isFile() {
    return typeOf(this) === S_IFREG;
  }

  isBlockDevice() {
    return typeOf(this) === S_IFBLK;
  }

  isCharacterDevice() {
    return typeOf(this) === S_IFCHR;
  }

  isSymbolicLink() {
    return typeOf(this) === S_IFLNK;
  }

  isFIFO() {
    return typeOf(this) === S_IFIFO;
  }

  isSocket() {
    return typeOf(this) === S_IFSOCK;
  }
}

const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];
const COUNTS = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'];
// The binding fills in copies of a blank instance, and relies on this order.
const FIELDS = [...COUNTS, ...TIMES.map((time) => `${time}Ms`)];
const BIGINT_FIELDS = [...FIELDS, ...TIMES.map((time) => `${time}Ns`)];

function assignFields(target, names, values) {
  for (const [index, name] of names.entries()) target[name] = values[index];
}

export function Stats(...values) {
  assignFields(this, FIELDS, values);
}

export function BigIntStats(...values) {
  assignFields(this, BIGINT_FIELDS, values);
}

export function StatFs(...values) {
  assignFields(this, ['type', 'bsize', 'frsize', 'blocks', 'bfree', 'bavail', 'files', 'ffree'], values);
}

/** Each `Date` is made when it is first read. */
function lazyDate(name) {
  function set(value) {
    Reflect.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
  }
  function get() {
    const date = new Date(Math.round(Number(this[`${name}Ms`])));
    set.call(this, date);
    return date;
  }
  return { get, set, configurable: true, enumerable: true };
}

for (const { prototype } of [Stats, BigIntStats]) {
  Object.setPrototypeOf(prototype, StatsBase.prototype);
  for (const name of TIMES) Object.defineProperty(prototype, name, lazyDate(name));
}

/** What stands for a file that does not exist. */
export function zeroStats(isBigInt) {
  return isBigInt ? new BigIntStats(...BIGINT_FIELDS.map(() => 0n)) : new Stats(...FIELDS.map(() => 0));
}

/** `fs.Stats` */
export function publicStats() {
  return load('util/deprecate.js').deprecate(Stats, 'fs.Stats constructor is deprecated.', 'DEP0180');
}

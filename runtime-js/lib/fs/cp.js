// `cp`: copying a tree.

import { codedError, invalidReturnValue } from '../internal/errors.js';
import { validateBoolean, validateFunction, validateObject } from '../internal/validators.js';
import path from '../path/index.js';
import { checkCopyMode } from 'native:fs';
import { pathText } from './arguments.js';
import { refusal } from './errors.js';
import { runAsync, runSync, settle } from './steps.js';

const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

/** By the end of the error's code: its summary, and the code of the system's that it resembles. */
const REFUSALS = {
  CP_DIR_TO_NON_DIR: ['Cannot overwrite non-directory with directory', 'EISDIR'],
  CP_NON_DIR_TO_DIR: ['Cannot overwrite directory with non-directory', 'ENOTDIR'],
  CP_EEXIST: ['Target already exists', 'EEXIST'],
  CP_EINVAL: ['Invalid src or dest', 'EINVAL'],
  CP_FIFO_PIPE: ['Cannot copy a FIFO pipe', 'EINVAL'],
  CP_SOCKET: ['Cannot copy a socket file', 'EINVAL'],
  CP_SYMLINK_TO_SUBDIRECTORY: ['Cannot overwrite symlink in subdirectory of self', 'EINVAL'],
  EISDIR: ['Path is a directory', 'EISDIR'],
};

function refuse(kind, message, path) {
  const [summary, code] = REFUSALS[kind];
  throw refusal(`ERR_FS_${kind}`, summary, { message, path, syscall: 'cp', code });
}

function checkedOptions(given = {}) {
  validateObject(given, 'options');
  const options = { ...SWITCHES, ...given };
  for (const name in SWITCHES) validateBoolean(options[name], `options.${name}`);
  checkCopyMode(options.mode);
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  if (options.filter !== undefined) validateFunction(options.filter, 'options.filter');
  return options;
}

const IF_PRESENT = { bigint: true, throwIfNoEntry: false };
const isSameFile = (one, other) => one.ino === other?.ino && one.dev === other.dev;
const isWithin = (inner, outer) =>
  path.join(path.resolve(inner), '/').startsWith(path.join(path.resolve(outer), '/'));

/** The right to copy to a folder brings none to the folders above it, and the copy needs none. */
function* ifPermitted(...call) {
  try {
    return yield call;
  } catch (error) {
    if (error.code !== 'ERR_ACCESS_DENIED') throw error;
  }
}

/** Links can put `dest` inside the source though their paths have nothing in common. */
function* checkNotInside(src, source, dest) {
  for (let folder = path.resolve(dest); folder !== '/'; ) {
    folder = path.dirname(folder);
    if (isSameFile(source, yield* ifPermitted('stat', folder, IF_PRESENT))) {
      refuse('CP_EINVAL', `cannot copy ${src} to a subdirectory of self ${dest}`, dest);
    }
  }
}

function* copy(src, dest, options, isRoot = false) {
  if (options.filter) {
    const verdict = options.filter(src, dest);
    const isPromised = typeof verdict?.then === 'function';
    const isWanted = isPromised ? yield verdict : verdict;
    if (isPromised && isWanted === verdict) throw invalidReturnValue('boolean', 'filter', verdict);
    if (!isWanted) return;
  }
  const inspect = options.dereference ? 'stat' : 'lstat';
  const source = yield [inspect, src, { bigint: true }];
  const existing = yield [inspect, dest, IF_PRESENT];
  if (isSameFile(source, existing)) refuse('CP_EINVAL', 'src and dest cannot be the same', dest);
  if (existing && source.isDirectory() !== existing.isDirectory()) {
    if (source.isDirectory())
      refuse('CP_DIR_TO_NON_DIR', `cannot overwrite non-directory ${dest} with directory ${src}`, dest);
    refuse('CP_NON_DIR_TO_DIR', `cannot overwrite directory ${dest} with non-directory ${src}`, dest);
  }
  if (isRoot) {
    if (source.isDirectory()) yield* checkNotInside(src, source, dest);
    if (source.isDirectory() && !options.recursive)
      refuse('EISDIR', `${src} is a directory (not copied)`, src);
    yield* ifPermitted('mkdir', path.dirname(dest), { recursive: true });
  }
  if (source.isSocket()) refuse('CP_SOCKET', `cannot copy a socket file: ${dest}`, dest);
  if (source.isFIFO()) refuse('CP_FIFO_PIPE', `cannot copy a FIFO pipe: ${dest}`, dest);
  const copyKind = source.isDirectory() ? copyFolder : source.isSymbolicLink() ? copyLink : copyFile;
  yield* copyKind(src, dest, options, source, existing);
}

function* copyFolder(src, dest, options, source, existing) {
  if (!existing) yield ['mkdir', dest];
  for (const name of yield ['readdir', src])
    yield* copy(path.join(src, name), path.join(dest, name), options);
  if (!existing) yield ['chmod', dest, Number(source.mode)];
}

function* copyFile(src, dest, options, _source, existing) {
  if (existing && !options.force) {
    if (options.errorOnExist) refuse('CP_EEXIST', `${dest} already exists`, dest);
    return;
  }
  if (existing) yield ['unlink', dest];
  yield ['copyFile', src, dest, options.mode];
  if (options.preserveTimestamps) {
    // The copy has just changed the source's time of access.
    const { atime, mtime } = yield ['stat', src];
    yield ['utimes', dest, atime, mtime];
  }
}

function* copyLink(src, dest, options, _source, existing) {
  const written = yield ['readlink', src];
  const target = path.resolve(path.dirname(src), written);
  if (existing?.isSymbolicLink()) {
    const oldTarget = path.resolve(path.dirname(dest), yield ['readlink', dest]);
    if ((yield ['stat', src, IF_PRESENT])?.isDirectory()) {
      if (isWithin(oldTarget, target)) {
        refuse('CP_EINVAL', `cannot copy ${target} to a subdirectory of self ${oldTarget}`, dest);
      }
      if (isWithin(target, oldTarget)) {
        refuse('CP_SYMLINK_TO_SUBDIRECTORY', `cannot overwrite ${oldTarget} with ${target}`, dest);
      }
    }
    yield ['unlink', dest];
  }
  yield ['symlink', options.verbatimSymlinks ? written : target, dest];
}

function copySteps(src, dest, given) {
  const options = checkedOptions(given);
  return copy(pathText(src, 'src'), pathText(dest, 'dest'), options, true);
}

export const cpSync = (src, dest, options) => runSync(copySteps(src, dest, options));

export const cpPromise = (src, dest, options) => runAsync(copySteps(src, dest, options));

export function cp(src, dest, options, callback = options) {
  validateFunction(callback, 'cb');
  settle(cpPromise(src, dest, options === callback ? undefined : options), callback);
}

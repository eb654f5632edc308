// The errors and warnings that are particular to `fs`.

import { codedError } from '../internal/errors.js';
import { warnDeprecated } from '../util/deprecate.js';

const ERRNO = { EEXIST: 17, ENOTDIR: 20, EISDIR: 21, EINVAL: 22 };

/** A refusal of our own, in the shape of a failed system call. */
export function refusal(code, summary, info) {
  const { syscall, path } = info;
  const errno = ERRNO[info.code];
  const text = `${summary}: ${syscall} returned ${info.code} (${info.message}) ${path}`;
  const error = codedError(Error, code, text, { info: { ...info, errno }, errno, syscall, path });
  return Object.defineProperty(error, 'name', { value: 'SystemError', configurable: true, writable: true });
}

export const cannotRemoveDirectory = (path) =>
  refusal('ERR_FS_EISDIR', 'Path is a directory', {
    code: 'EISDIR',
    message: 'is a directory',
    path,
    syscall: 'rm',
  });

export const fileClosed = (syscall, message = 'file closed') =>
  Object.assign(new Error(message), { code: 'EBADF', syscall });

export const methodNotImplemented = (method) =>
  codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);

export function warnOfInvalidExists() {
  warnDeprecated('Passing invalid argument types to fs.existsSync is deprecated', 'DEP0187');
}

export function warnOfRecursiveRmdir() {
  const message =
    'In future versions of Node.js, fs.rmdir(path, { recursive: true }) will be removed. ' +
    'Use fs.rm(path, { recursive: true }) instead';
  warnDeprecated(message, 'DEP0147');
}

let hasWarnedOfTemplate = false;

export function warnOfUnportableTemplate() {
  if (hasWarnedOfTemplate) return;
  hasWarnedOfTemplate = true;
  process.emitWarning(
    'mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html',
  );
}

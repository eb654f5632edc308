// The names and messages of the system's error numbers, and the numbers of its signals.

import { errnoTable } from 'native:errors';
import { requireBuiltin } from 'native:loader';
import { outOfRange } from '../internal/errors.js';
import { validateNumber, validateOneOf } from '../internal/validators.js';

/** @returns {Map<number, [name: string, message: string]>} */
export function getSystemErrorMap() {
  return new Map(errnoTable().map(([errno, name, message]) => [errno, [name, message]]));
}

const systemErrors = getSystemErrorMap();

function describe(errno) {
  validateNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw outOfRange('err', 'a negative integer', errno);
  const unknown = `Unknown system error ${errno}`;
  return systemErrors.get(errno) ?? [unknown, unknown];
}

export const getSystemErrorName = (errno) => describe(errno)[0];

export const getSystemErrorMessage = (errno) => describe(errno)[1];

export function _errnoException(errno, syscall, detail) {
  const code = getSystemErrorName(errno);
  return Object.assign(new Error(`${syscall} ${code}${detail ? ` ${detail}` : ''}`), {
    errno,
    code,
    syscall,
  });
}

export function _exceptionWithHostPort(errno, syscall, address, port, local) {
  const peer = port > 0 ? `${address}:${port}` : address;
  const error = _errnoException(
    errno,
    syscall,
    [peer, local && `- Local (${local})`].filter(Boolean).join(' '),
  );
  return Object.assign(error, port ? { address, port } : { address });
}

/** The status that a shell reports for a process that `signal` ended. */
export function convertProcessSignalToExitCode(signal) {
  const { signals } = requireBuiltin('os').constants;
  validateOneOf(signal, 'signalCode', Object.keys(signals));
  return 128 + signals[signal];
}

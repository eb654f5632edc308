// Changing the user and groups of the process.

import { errnoTable } from 'native:errors';
import { changeIdentity, groupId, refuseInWorker, userId } from 'native:process';
import { codedError, invalidArgType } from '../internal/errors.js';
import { validateArray, validateUint32 } from '../internal/validators.js';

function validateId(id, name) {
  if (typeof id === 'number') validateUint32(id, name);
  else if (typeof id !== 'string') throw invalidArgType(name, ['number', 'string'], id);
}

function resolve(kind, id, name) {
  validateId(id, name);
  const number = typeof id === 'number' ? id : (kind === 'User' ? userId : groupId)(id);
  if (number !== undefined) return number;
  throw codedError(Error, 'ERR_UNKNOWN_CREDENTIAL', `${kind} identifier does not exist: ${id}`);
}

function change(syscall, ids, user) {
  refuseInWorker(`process.${syscall}()`);
  const errno = changeIdentity(syscall, ids, user);
  if (errno === 0) return;
  const [, code, description] = errnoTable().find(([number]) => number === errno);
  throw Object.assign(new Error(`${code}, ${description}`), { errno: -errno, code, syscall });
}

export const setuid = (id) => change('setuid', [resolve('User', id, 'id')]);
export const seteuid = (id) => change('seteuid', [resolve('User', id, 'id')]);
export const setgid = (id) => change('setgid', [resolve('Group', id, 'id')]);
export const setegid = (id) => change('setegid', [resolve('Group', id, 'id')]);

export function setgroups(groups) {
  validateArray(groups, 'groups');
  change(
    'setgroups',
    groups.map((group, index) => resolve('Group', group, `groups[${index}]`)),
  );
}

export function initgroups(user, extraGroup) {
  validateId(user, 'user');
  change('initgroups', [resolve('Group', extraGroup, 'extraGroup')], String(user));
}

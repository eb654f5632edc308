// Execution contexts: the main realm, and each one of `node:vm`.

import { process } from 'native:process';
import { globalOf, threadId, vmContexts } from 'native:protocol';
import { ProtocolError } from '../errors.js';
import { domainsNamed } from './connection.js';

export const MAIN_CONTEXT = 1;

const watched = new Set();
const collected = new FinalizationRegistry((id) => {
  watched.delete(id);
  for (const runtime of domainsNamed('Runtime')) runtime.events.contextDestroyed(id);
});

export const auxDataOf = (id) => ({ isDefault: id === MAIN_CONTEXT });

function describeContext(id, name, origin, handle) {
  if (handle !== undefined && !watched.has(id)) {
    watched.add(id);
    collected.register(handle, id);
  }
  return { id, origin, name, uniqueId: `${process.pid}.${threadId}.${id}`, auxData: auxDataOf(id) };
}

export function allContexts() {
  const name = threadId === 0 ? `${process.title}[${process.pid}]` : `Worker[${threadId}]`;
  return [[MAIN_CONTEXT, name, ''], ...vmContexts()].map((context) => describeContext(...context));
}

export function announceContext(...context) {
  for (const runtime of domainsNamed('Runtime')) runtime.events.contextCreated(describeContext(...context));
}

/** The context that a command names, by either kind of id. */
export function contextIdOf({ contextId, executionContextId, uniqueContextId }) {
  const unique = uniqueContextId === undefined ? undefined : Number(`${uniqueContextId}`.split('.')[2]);
  const id = contextId ?? executionContextId ?? unique ?? MAIN_CONTEXT;
  if (!Number.isInteger(id) || id < 1 || id >= 2 ** 32 || globalOf(id) === undefined)
    throw new ProtocolError('Cannot find context with specified id');
  return id;
}

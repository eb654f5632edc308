import { process } from 'native:process';
import { invalidArgType } from '../internal/errors.js';

const registrations = new Set();
const watchedEvents = new Set();

function notify(event) {
  for (const registration of registrations) {
    if (registration.event !== event) continue;
    registrations.delete(registration);
    const target = registration.target.deref();
    if (target !== undefined) registration.callback(target, event);
  }
}

function register(event, target, callback) {
  if (Object(target) !== target) throw invalidArgType('obj', 'Object', target);
  if (!watchedEvents.has(event)) process.on(event, () => notify(event));
  watchedEvents.add(event);
  registrations.add({ event, target: new WeakRef(target), callback });
}

export const finalization = {
  register: (target, callback) => register('exit', target, callback),
  registerBeforeExit: (target, callback) => register('beforeExit', target, callback),
  unregister(target) {
    for (const registration of registrations) {
      const held = registration.target.deref();
      if (held === target || held === undefined) registrations.delete(registration);
    }
  },
};

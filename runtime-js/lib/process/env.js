// `process.env`. The variables live in Rust, where children and workers find them.

import { load } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { deleteEnv, envEntries, getEnv, setEnv } from 'native:process';

const read = (name) => (typeof name === 'string' ? getEnv(name) : undefined);

// `inspect` looks through a proxy at its target, so the target mirrors the variables.
const mirror = Object.fromEntries(envEntries());

const CONVERSION_WARNING =
  'Assigning any value other than a string, number, or boolean to a process.env property is deprecated. ' +
  'Please make sure to convert the value to a string before setting process.env with it.';

function write(name, value) {
  if (!['string', 'number', 'boolean'].includes(typeof value))
    load('util/deprecate.js').warnPending(CONVERSION_WARNING, 'DEP0104');
  // As in C, a name or a value ends at its first null character.
  const [key, text] = [`${name}`.split('\0', 1)[0], `${value}`.split('\0', 1)[0]];
  if (key !== '' && !key.includes('=')) {
    setEnv(key, text);
    mirror[key] = text;
  }
  return true;
}

function refuseDescriptor(reason) {
  const { codedError } = load('internal/errors.js');
  return codedError(TypeError, 'ERR_INVALID_OBJECT_DEFINE_PROPERTY', `'process.env' ${reason}`);
}

const handler = {
  get: (_, name) => read(name) ?? Object.prototype[name],
  set: (_, name, value) => write(name, value),
  has: (_, name) => read(name) !== undefined || name in Object.prototype,
  ownKeys: () => envEntries().map(([name]) => name),
  deleteProperty(_, name) {
    if (typeof name === 'string') deleteEnv(name);
    return delete mirror[name];
  },
  getOwnPropertyDescriptor(_, name) {
    const value = read(name);
    return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true };
  },
  defineProperty(_, name, descriptor) {
    if (descriptor.get || descriptor.set)
      throw refuseDescriptor('does not accept an accessor(getter/setter) descriptor');
    if (!(descriptor.configurable && descriptor.writable && descriptor.enumerable)) {
      throw refuseDescriptor('only accepts a configurable, writable, and enumerable data descriptor');
    }
    return write(name, descriptor.value);
  },
  preventExtensions: () => false,
};

const isTraced = runtimeOptions.globals.traceEnv || runtimeOptions.globals.traceEnvStack;

export const env = new Proxy(mirror, isTraced ? load('process/env-trace.js').traced(handler) : handler);

import { environmentFlags } from 'native:options';

const flags = new Set(environmentFlags());

/** A set that cannot change, and that finds a flag however it is spelled. */
class NodeEnvironmentFlagsSet extends Set {
  has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    if (name.startsWith('-')) return flags.has(name.split('=', 1)[0]);
    return flags.has(`--${name}`) || flags.has(`-${name}`);
  }

  add() {
    return this;
  }

  delete() {
    return false;
  }

  clear() {}

  forEach(callback, thisArg) {
    for (const flag of flags) callback.call(thisArg, flag, flag, this);
  }

  get size() {
    return flags.size;
  }
}

for (const method of ['keys', 'values', 'entries', Symbol.iterator]) {
  NodeEnvironmentFlagsSet.prototype[method] = () => flags[method]();
}

export const allowedNodeEnvironmentFlags = Object.freeze(new NodeEnvironmentFlagsSet());

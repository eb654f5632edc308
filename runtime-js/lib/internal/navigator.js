// The global `navigator`.

import { load } from 'native:loader';
import { availableParallelism } from 'native:os';
import { illegalConstructor } from './errors.js';
import { defineInterface } from './web-idl/interface.js';

const CREATE = Symbol('create');
const MACHINES = { x64: 'x86_64', ia32: 'i686' };

export class Navigator {
  #languages;
  #locks;

  constructor(key) {
    if (key !== CREATE) throw illegalConstructor();
  }

  get hardwareConcurrency() {
    return availableParallelism();
  }

  get language() {
    return globalThis.Intl?.Collator().resolvedOptions().locale ?? 'en-US';
  }

  get languages() {
    this.#languages ??= Object.freeze([this.language]);
    return this.#languages;
  }

  get locks() {
    this.#locks ??= load('worker_threads/locks.js').locks;
    return this.#locks;
  }

  /** Packages look for this prefix to choose their code for Node. */
  get userAgent() {
    return `Node.js/${Number.parseInt(process.versions.node, 10)}`;
  }

  get platform() {
    const { platform, arch } = process;
    return platform === 'darwin' ? 'MacIntel' : `Linux ${MACHINES[arch] ?? arch}`;
  }
}

defineInterface(Navigator);

export const navigator = new Navigator(CREATE);

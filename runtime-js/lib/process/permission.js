import { runtimeOptions } from 'native:options';
import { isPermitted } from 'native:process';
import { validateString } from '../internal/validators.js';

export const permission = Object.freeze({
  has(scope, reference) {
    validateString(scope, 'scope');
    if (reference !== undefined && reference !== null && !(reference instanceof Uint8Array))
      validateString(reference, 'reference');
    return isPermitted(scope, reference);
  },
});

const quoted = (word) => `"${word.replace(/["\\]/g, '\\$&')}"`;

/** @returns {string[]} the flags that give this runtime's permissions, quoted for `NODE_OPTIONS` */
function permissionFlags() {
  return [
    runtimeOptions.permission.isOn && '--permission',
    runtimeOptions.permission.allowNet.all && '--allow-net',
    runtimeOptions.permission.allowChildProcess && '--allow-child-process',
    runtimeOptions.permission.allowAddons && '--allow-addons',
    runtimeOptions.permission.allowWorker && '--allow-worker',
    runtimeOptions.permission.allowInspector && '--allow-inspector',
    runtimeOptions.permission.allowWasi && '--allow-wasi',
    ...runtimeOptions.permission.allowNet.chosen.map((host) => `--allow-net=${host}`),
    ...runtimeOptions.permission.allowFsRead.map((path) => quoted(`--allow-fs-read=${path}`)),
    ...runtimeOptions.permission.allowFsWrite.map((path) => quoted(`--allow-fs-write=${path}`)),
  ].filter(Boolean);
}

/** The environment that hands these permissions on to a child, unless it has been given its own. */
export function environmentForChild(env, args) {
  const options = `${env.NODE_OPTIONS ?? ''}`;
  if ([...args, ...options.split(' ')].includes('--permission')) return env;
  return {
    __proto__: env,
    NODE_OPTIONS: [options, ...permissionFlags()].join(' ').trim(),
  };
}

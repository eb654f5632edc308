import { runtimeOptions } from 'native:options';
import { isPermitted, process } from 'native:process';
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

/** Warns of grants that open a way round the others, and of a list where one path is read. */
export function warnOfGrants() {
  const sweeping = {
    '--allow-addons': runtimeOptions.permission.allowAddons,
    '--allow-child-process': runtimeOptions.permission.allowChildProcess,
    '--allow-inspector': runtimeOptions.permission.allowInspector,
    '--allow-wasi': runtimeOptions.permission.allowWasi,
    '--allow-worker': runtimeOptions.permission.allowWorker,
  };
  for (const flag of Object.keys(sweeping).filter((name) => sweeping[name])) {
    const message = `The flag ${flag} must be used with extreme caution. It could invalidate the permission model.`;
    process.emitWarning(message, 'SecurityWarning');
  }
  const paths = {
    '--allow-fs-read': runtimeOptions.permission.allowFsRead,
    '--allow-fs-write': runtimeOptions.permission.allowFsWrite,
  };
  for (const [flag, given] of Object.entries(paths)) {
    if (given.length !== 1 || !given[0].includes(',')) continue;
    process.emitWarning(
      `The ${flag} CLI flag has changed. Passing a comma-separated list of paths is no longer valid. ` +
        'Give the flag once for each path.',
    );
  }
}

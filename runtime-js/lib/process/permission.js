import { flag, flagValues } from 'native:flags';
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

const SWITCHES = [
  '--permission',
  '--allow-net',
  '--allow-child-process',
  '--allow-worker',
  '--allow-inspector',
];
const PATH_GRANTS = ['--allow-fs-read', '--allow-fs-write'];

const quoted = (word) => `"${word.replace(/["\\]/g, '\\$&')}"`;

/** The environment that hands these permissions on to a child, unless it has been given its own. */
export function environmentForChild(env, args) {
  const options = `${env.NODE_OPTIONS ?? ''}`;
  if ([...args, ...options.split(' ')].includes('--permission')) return env;
  const paths = PATH_GRANTS.flatMap((name) => flagValues(name).map((path) => quoted(`${name}=${path}`)));
  return {
    __proto__: env,
    NODE_OPTIONS: [options, ...SWITCHES.filter((name) => flag(name)), ...paths].join(' ').trim(),
  };
}

// Contexts: realms whose global object forwards to an object of the caller's.

import { noteContext } from 'native:inspector';
import { createRealm } from 'native:vm';
import { codedError, describeValue, invalidArgType } from '../internal/errors.js';
import { validateBoolean, validateObject, validateOneOf, validateString } from '../internal/validators.js';
import { DEFAULT_LOADER, withImporter } from './options.js';

export const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: DEFAULT_LOADER,
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

/** The native half of each contextified object. */
export const realms = new WeakMap();
const globals = new WeakMap();
const sandboxes = new WeakMap();

export const realmOf = (value) => realms.get(value);

/** The global object that code in a context sees. */
export const globalOf = (context) => globals.get(context);

/** The object that a context's global object forwards to. */
export const sandboxOf = (global) => sandboxes.get(global);

export function isContext(object) {
  if (typeof object !== 'object' || object === null) throw invalidArgType('object', 'Object', object);
  return realms.has(object);
}

/** As `realmOf`, for an argument that must be a context. */
export function contextOf(contextifiedObject) {
  if (isContext(contextifiedObject)) return realms.get(contextifiedObject);
  const message = `The "contextifiedObject" argument must be an vm.Context. Received ${describeValue(contextifiedObject)}`;
  throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/** @param {(name: string) => string} spell `runInNewContext` has its own names for some of these options. */
function contextify(object, options, spell) {
  const isPlain = object === constants.DONT_CONTEXTIFY;
  if (!isPlain && isContext(object)) return object;
  validateObject(options, 'options');
  for (const name of [spell('name'), spell('origin')]) {
    if (options[name] !== undefined) validateString(options[name], `options.${name}`);
  }
  const { [spell('codeGeneration')]: codeGeneration = {}, microtaskMode } = options;
  const label = `options.${spell('codeGeneration')}`;
  validateObject(codeGeneration, label);
  const { strings = true, wasm = true } = codeGeneration;
  validateBoolean(strings, `${label}.strings`);
  validateBoolean(wasm, `${label}.wasm`);
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  const origin = withImporter({}, options, () => context);

  const [realm, global] = createRealm(
    isPlain ? undefined : object,
    strings,
    wasm,
    microtaskMode !== undefined,
    origin,
  );
  const context = isPlain ? global : object;
  realms.set(context, realm);
  globals.set(context, global);
  if (!isPlain) sandboxes.set(global, object);
  noteContext(realm, options[spell('name')], options[spell('origin')]);
  return context;
}

export function createContext(contextObject = {}, options = {}) {
  return contextify(contextObject, options, (name) => name);
}

/** The context for `runInNewContext`. */
export const createContextFor = (contextObject = {}, options = {}) =>
  contextify(contextObject, options, (name) => `context${name[0].toUpperCase()}${name.slice(1)}`);

// The options that scripts, functions and modules share.

import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import { fingerprint } from 'native:vm';
import { codedError, invalidArgType } from '../internal/errors.js';
import {
  validateBoolean,
  validateBuffer,
  validateFunction,
  validateInt32,
  validateObject,
  validateString,
  validateUint32,
} from '../internal/validators.js';

export const DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');
/** The same for the runtime's own scripts, which get no warning. */
export const INTERNAL_DEFAULT_LOADER = Symbol('internal default loader');

const warned = new Set();

export function warnExperimental(feature) {
  if (warned.has(feature)) return;
  warned.add(feature);
  process.emitWarning(
    `${feature} is an experimental feature and might change at any time`,
    'ExperimentalWarning',
  );
}

/** Where code comes from, in the form that the native compilers take. */
export function readOrigin(options, defaultFilename) {
  validateObject(options, 'options');
  const {
    filename = defaultFilename,
    lineOffset = 0,
    columnOffset = 0,
    cachedData,
    produceCachedData = false,
  } = options;
  validateString(filename, 'options.filename');
  validateInt32(lineOffset, 'options.lineOffset');
  validateInt32(columnOffset, 'options.columnOffset');
  if (cachedData !== undefined) validateBuffer(cachedData, 'options.cachedData');
  validateBoolean(produceCachedData, 'options.produceCachedData');
  return { filename, lineOffset, columnOffset };
}

/**
 * What serves `import()` in compiled code: a function from a specifier and attributes to a promise of a
 * namespace, or `undefined` for the usual loader. `owner` gives what the caller's own function is told.
 */
function readImporter(importer, owner) {
  if (importer === INTERNAL_DEFAULT_LOADER) return undefined;
  if (importer !== undefined) validateFunction(importer, 'options.importModuleDynamically');
  return async (specifier, attributes) => {
    if (importer === undefined) {
      throw codedError(
        TypeError,
        'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING',
        'A dynamic import callback was not specified.',
      );
    }
    if (!runtimeOptions.modules.vmModules) {
      const message = 'A dynamic import callback was invoked without --experimental-vm-modules';
      throw codedError(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG', message);
    }
    return load('vm/module.js').importedRecord(await importer(specifier, owner(), attributes, 'evaluation'));
  };
}

/** Gives `origin` the `importer` that the loader reads at each `import()`. */
export function withImporter(origin, { importModuleDynamically: importer }, owner) {
  if (importer !== DEFAULT_LOADER) return Object.assign(origin, { importer: readImporter(importer, owner) });
  const get = () => warnExperimental('vm.USE_MAIN_CONTEXT_DEFAULT_LOADER');
  return Object.defineProperty(origin, 'importer', { get });
}

export function readRunOptions(options = {}) {
  if (typeof options !== 'object' || options === null) throw invalidArgType('options', 'Object', options);
  const { timeout, displayErrors = true, breakOnSigint = false } = options;
  if (timeout !== undefined) validateUint32(timeout, 'options.timeout', 1);
  validateBoolean(displayErrors, 'options.displayErrors');
  validateBoolean(breakOnSigint, 'options.breakOnSigint');
  return { timeout, displayErrors, breakOnSigint };
}

/** The engine cannot store bytecode, so cached data only identifies the source that it was made for. */
export const cachedDataFor = (source) => fingerprint(source);

export const isCachedDataFor = (source, data) =>
  cachedDataFor(source).equals(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));

/** Gives a script or function the properties that the two options about cached data ask for. */
export function reportCachedData(target, source, { cachedData, produceCachedData }) {
  if (cachedData !== undefined) target.cachedDataRejected = !isCachedDataFor(source, cachedData);
  else if (produceCachedData)
    Object.assign(target, { cachedData: cachedDataFor(source), cachedDataProduced: true });
}

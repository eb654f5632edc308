// `vm.SourceTextModule` and `vm.SyntheticModule`, which `--experimental-vm-modules` turns on.

import * as native from 'native:vm';
import { codedError, invalidArgType, invalidArgValue, invalidThis } from '../internal/errors.js';
import { validateArray, validateFunction, validateObject, validateString } from '../internal/validators.js';
import { INSPECT, showFields } from '../internal/web-idl/interface.js';
import { isContext, realmOf } from './context.js';
import {
  cachedDataFor,
  isCachedDataFor,
  readOrigin,
  readRunOptions,
  warnExperimental,
  withImporter,
} from './options.js';

const states = new WeakMap();
/** How many modules of each context have had a default identifier. */
const namedCounts = new WeakMap();

const vmError = (code, message) => codedError(Error, `ERR_VM_MODULE_${code}`, message);
const wrongStatus = (rule) => vmError('STATUS', `Module status ${rule}`);

function stateOf(module) {
  if (!states.has(module)) throw invalidThis('Module');
  return states.get(module);
}

function defaultIdentifier(owner = globalThis) {
  const count = namedCounts.get(owner) ?? 0;
  namedCounts.set(owner, count + 1);
  return `vm:module(${count})`;
}

function checkDependency(module, dependency) {
  if (!states.has(dependency)) throw vmError('NOT_MODULE', 'Provided module is not an instance of Module');
  if (dependency.context !== module.context)
    throw vmError('DIFFERENT_CONTEXT', 'Linked modules must use the same context');
}

function setDependencies(module, dependencies) {
  native.setDependencies(
    stateOf(module).record,
    dependencies.map((each) => stateOf(each).record),
  );
  stateOf(module).dependencies = dependencies;
}

/** `module` and all that it reaches. */
function graphOf(module) {
  const graph = new Set([module]);
  for (const each of graph) for (const dependency of stateOf(each).dependencies ?? []) graph.add(dependency);
  return [...graph];
}

/** Only the module at which linking starts has to be told that it has no dependencies. */
const isResolved = (module) =>
  stateOf(module).dependencies !== undefined || stateOf(module).requests.length === 0;

/** Asks `linker` for each dependency of `module`, and of those that `seen` does not have yet. */
async function resolveGraph(module, linker, seen) {
  if (seen.has(module) || (seen.size > 0 && isResolved(module))) return;
  seen.add(module);
  const state = stateOf(module);
  const resolveOne = async ({ specifier, attributes }) => {
    const dependency = await linker(specifier, module, { attributes, assert: attributes });
    checkDependency(module, dependency);
    if (dependency.status === 'errored') {
      const message = `request for '${specifier}' resolved to an errored module`;
      throw codedError(Error, 'ERR_VM_MODULE_LINK_FAILURE', message, { cause: dependency.error });
    }
    await resolveGraph(dependency, linker, seen);
    return dependency;
  };
  state.override = ['linking'];
  try {
    setDependencies(module, await Promise.all(state.requests.map(resolveOne)));
    state.override = undefined;
  } catch (error) {
    state.override = ['errored', error];
    throw error;
  }
}

function instantiate(module) {
  const { dependencies, requests, identifier } = stateOf(module);
  if (dependencies === undefined && requests.length === 0)
    throw vmError('LINK_FAILURE', `module '${identifier}' is not linked`);
  const unresolved = graphOf(module).find((each) => !isResolved(each));
  if (unresolved !== undefined) {
    const { requests, identifier } = stateOf(unresolved);
    throw vmError(
      'LINK_FAILURE',
      `request for '${requests[0].specifier}' can not be resolved on module '${identifier}' that is not linked`,
    );
  }
  native.instantiateModule(stateOf(module).record);
}

const statusOf = (module) => stateOf(module).override ?? native.moduleStatus(stateOf(module).record);

export class Module {
  constructor(options) {
    if (new.target === Module) throw new TypeError('Module is not a constructor');
    warnExperimental('VM Modules');
    validateObject(options, 'options');
    const { context, identifier = defaultIdentifier(Object(context) === context ? context : undefined) } =
      options;
    if (context !== undefined) validateObject(context, 'context');
    if (context !== undefined && !isContext(context))
      throw invalidArgType('options.context', 'vm.Context', context);
    validateString(identifier, 'options.identifier');
    states.set(this, { context, identifier, requests: [], dependencies: [] });
  }

  get identifier() {
    return stateOf(this).identifier;
  }

  get context() {
    return stateOf(this).context;
  }

  get status() {
    return statusOf(this)[0];
  }

  get error() {
    if (this.status !== 'errored') throw wrongStatus('must be errored');
    return statusOf(this)[1];
  }

  get namespace() {
    if (native.moduleStatus(stateOf(this).record)[0].match(/unlinked|linking/))
      throw wrongStatus('must not be unlinked or linking');
    return native.moduleNamespace(stateOf(this).record);
  }

  async link(linker) {
    stateOf(this);
    validateFunction(linker, 'linker');
    if (this.status === 'linked') throw vmError('ALREADY_LINKED', 'Module has already been linked');
    if (this.status !== 'unlinked') throw wrongStatus('must be unlinked');
    await resolveGraph(this, linker, new Set());
    instantiate(this);
  }

  async evaluate(options = {}) {
    const { record, context } = stateOf(this);
    const runOptions = readRunOptions(options);
    if (!['linked', 'evaluated', 'errored'].includes(this.status))
      throw wrongStatus('must be one of linked, evaluated, or errored');
    if (this.status === 'errored') throw this.error;
    const finished = native.evaluateModule(record, realmOf(context), runOptions);
    // An `await` of the promise itself would wait in its context's own queue, if that has one.
    if (finished !== undefined) await new Promise((resolve, reject) => finished.then(resolve, reject));
  }

  [INSPECT](depth, options, inspect) {
    stateOf(this);
    if (depth < 0) return options.stylize(`[${this.constructor.name}]`, 'special');
    const { status, identifier, context } = this;
    return showFields(
      this,
      { status, identifier, context },
      depth,
      { ...options, customInspect: false },
      inspect,
    );
  }
}

export class SourceTextModule extends Module {
  #source;

  constructor(code, options = {}) {
    validateString(code, 'sourceText');
    super(options);
    const state = stateOf(this);
    const { initializeImportMeta, cachedData } = options;
    if (initializeImportMeta !== undefined)
      validateFunction(initializeImportMeta, 'options.initializeImportMeta');
    const origin = withImporter(readOrigin(options, state.identifier), options, () => this);
    origin.fillImportMeta = (meta) => initializeImportMeta?.(meta, this);
    if (cachedData !== undefined && !isCachedDataFor(code, cachedData))
      throw vmError('CACHED_DATA_REJECTED', 'cachedData buffer was rejected');
    this.#source = code;
    state.record = native.compileModule(code, origin, realmOf(state.context));
    const describe = ([specifier, attributes, phase]) =>
      Object.freeze({
        __proto__: null,
        specifier,
        attributes: Object.freeze(attributes),
        phase,
      });
    state.requests = Object.freeze(native.moduleRequests(state.record).map(describe));
    state.specifiers = Object.freeze(state.requests.map((request) => request.specifier));
    state.dependencies = undefined;
  }

  get moduleRequests() {
    return stateOf(this).requests;
  }

  get dependencySpecifiers() {
    return stateOf(this).specifiers;
  }

  linkRequests(modules) {
    if (this.status !== 'unlinked') throw wrongStatus('must be unlinked');
    validateArray(modules, 'modules');
    for (const dependency of modules) checkDependency(this, dependency);
    if (modules.length !== this.moduleRequests.length) {
      throw codedError(
        TypeError,
        'ERR_MODULE_LINK_MISMATCH',
        `Expected ${this.moduleRequests.length} modules, one for each request`,
      );
    }
    // The source and the instance of one module are two requests.
    const answers = new Map();
    for (const [index, { specifier, attributes }] of this.moduleRequests.entries()) {
      const key = JSON.stringify([specifier, attributes]);
      if ((answers.get(key) ?? modules[index]) !== modules[index]) {
        const message = `Module request '${specifier}' at index ${index} must be linked to the same module as before`;
        throw codedError(TypeError, 'ERR_MODULE_LINK_MISMATCH', message);
      }
      answers.set(key, modules[index]);
    }
    setDependencies(this, [...modules]);
  }

  instantiate() {
    if (this.status !== 'unlinked') throw wrongStatus('must be unlinked');
    instantiate(this);
  }

  hasTopLevelAwait() {
    return native.hasTopLevelAwait(stateOf(this).record);
  }

  hasAsyncGraph() {
    if (this.status === 'unlinked' || this.status === 'linking') throw wrongStatus('must be instantiated');
    return graphOf(this).some((each) => native.hasTopLevelAwait(stateOf(each).record));
  }

  createCachedData() {
    if (['evaluating', 'evaluated', 'errored'].includes(this.status)) {
      throw vmError(
        'CANNOT_CREATE_CACHED_DATA',
        'Cached data cannot be created for a module which has been evaluated',
      );
    }
    return cachedDataFor(this.#source);
  }
}

export class SyntheticModule extends Module {
  #names;

  constructor(exportNames, evaluateCallback, options = {}) {
    if (!Array.isArray(exportNames) || exportNames.some((name) => typeof name !== 'string')) {
      throw invalidArgType('exportNames', 'Array of unique strings', exportNames);
    }
    const repeated = exportNames.find((name, index) => exportNames.indexOf(name) !== index);
    if (repeated !== undefined) throw invalidArgValue(`exportNames.${repeated}`, repeated, 'is duplicated');
    validateFunction(evaluateCallback, 'evaluateCallback');
    super(options);
    this.#names = new Set(exportNames);
    const state = stateOf(this);
    state.record = native.createSyntheticModule(
      exportNames,
      () => evaluateCallback.call(this),
      realmOf(state.context),
    );
    native.instantiateModule(state.record);
  }

  /** It has no dependencies, and is linked from the start. */
  link() {}

  setExport(name, value) {
    const { record } = stateOf(this);
    validateString(name, 'name');
    if (!this.#names.has(name)) throw new ReferenceError(`Export '${name}' is not defined in module`);
    native.setModuleExport(record, name, value);
  }
}

/** What the engine takes for the result of `importModuleDynamically`: a module's record, or a namespace. */
export function importedRecord(result) {
  if (!states.has(result)) return result;
  if (result.status === 'errored') throw result.error;
  if (result.status === 'unlinked' || result.status === 'linking')
    throw wrongStatus('must not be unlinked or linking');
  return stateOf(result).record;
}

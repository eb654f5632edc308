// The hooks of `module.register`, and their chain. This file runs only on the thread of hooks.

import { importFrom } from 'native:module';
import { codedError, invalidArgType, invalidArgValue, invalidReturnValue } from '../internal/errors.js';
import { validateObject } from '../internal/validators.js';
import { checkProperties, invalidProperty } from './hook-results.js';
import { warnOnce } from './warnings.js';

/** For each step its hooks, the oldest first, with the name by which errors know each. */
const chains = { resolve: [], load: [] };

const NEXT_NAMES = { resolve: 'nextResolve', load: 'nextLoad' };

const warnOfAssertions = () =>
  warnOnce('Use `importAttributes` instead of `importAssertions`', 'ExperimentalWarning');

const IMPORT_ASSERTIONS = {
  configurable: true,
  get() {
    warnOfAssertions();
    return this.importAttributes;
  },
  set(value) {
    warnOfAssertions();
    this.importAttributes = value;
  },
};

async function register(specifier, parentURL, data) {
  const exported = await importFrom(specifier, parentURL);
  const { initialize, globalPreload } = exported;
  if (globalPreload && !initialize)
    warnOnce('`globalPreload` has been removed; use `initialize` instead.', 'UnsupportedWarning');
  for (const [step, chain] of Object.entries(chains)) {
    if (exported[step]) chain.push({ hook: exported[step], name: `${specifier} '${step}'` });
  }
  await initialize?.(data);
}

function checkArguments(step, subject, context, next) {
  const name = `${next} ${step === 'resolve' ? 'specifier' : 'url'}`;
  if (typeof subject !== 'string') throw invalidArgType(name, 'string', subject);
  if (step === 'load' && !URL.canParse(subject))
    throw invalidArgValue(name, subject, 'should be a URL string');
  if (context) validateObject(context, `${next} context`);
}

function incompleteChain(name) {
  const message = `"${name}" did not call the next hook in its chain and did not explicitly signal a short circuit. If this is intentional, include \`shortCircuit: true\` in the hook's return.`;
  return codedError(Error, 'ERR_LOADER_CHAIN_INCOMPLETE', message);
}

/** Calls the hook at `index`, whose `next` leads to the older ones and then to `last`. They share one `context`. */
async function callHook(step, index, subject, context, last) {
  if (index < 0) return last(subject, context);
  const { hook, name } = chains[step][index];
  const nextName = `${name} hook's ${NEXT_NAMES[step]}()`;
  let hasCalledNext = false;
  const next = async (nextSubject, changes) => {
    checkArguments(step, nextSubject, changes, nextName);
    hasCalledNext = true;
    return callHook(step, index - 1, nextSubject, Object.assign(context, changes), last);
  };
  const result = await hook(
    subject,
    context,
    Object.defineProperty(next, 'name', { value: NEXT_NAMES[step] }),
  );
  if (result === null || typeof result !== 'object') throw invalidReturnValue('an object', nextName, result);
  if (!hasCalledNext && result.shortCircuit !== true) throw incompleteChain(name);
  return result;
}

async function resolve(specifier, { conditions, importAttributes, parentURL }, last, name) {
  const context = { conditions, importAttributes: { ...importAttributes }, parentURL };
  Object.defineProperty(context, 'importAssertions', IMPORT_ASSERTIONS);
  const result = await callHook('resolve', chains.resolve.length - 1, specifier, context, last);
  checkProperties('resolve', result, name);
  if (!URL.canParse(result.url)) throw invalidProperty('a URL string', name, 'url', result.url);
  const hasOldName = 'importAssertions' in result && !('importAttributes' in result);
  if (hasOldName) warnOfAssertions();
  const attributes = hasOldName ? result.importAssertions : result.importAttributes;
  return { url: result.url, format: result.format, importAttributes: attributes };
}

async function load(url, { format: hint, importAttributes }, last, name) {
  const context = { format: hint, importAttributes: { ...importAttributes } };
  Object.defineProperty(context, 'importAssertions', IMPORT_ASSERTIONS);
  // CommonJS with no source is left to `require`'s own loader.
  const withoutCommonJs = (...args) => {
    const result = last(...args);
    return result.format === 'commonjs' ? { ...result, source: null } : result;
  };
  const result = await callHook('load', chains.load.length - 1, url, context, withoutCommonJs);
  checkProperties('load', result, name);
  const { format, source } = result;
  if (format == null) {
    const message = `Unknown module format: ${format} for URL ${url}`;
    throw codedError(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', message);
  }
  return { format, responseURL: url, source, isFromAsyncHook: true };
}

/**
 * A promise of what the hooks make of `subject`, with only the properties that the loader reads.
 * @param {'resolve' | 'load'} step
 */
function run(step, subject, context, last) {
  return (step === 'resolve' ? resolve : load)(subject, context, last, chains[step].at(-1)?.name ?? step);
}

export const localHooks = { register, run };

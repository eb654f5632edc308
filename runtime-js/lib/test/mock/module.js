// `mock.module`: hooks in the loader that answer for a module with the exports that a test gives.

import { runtimeOptions } from 'native:options';
import { load, requireBuiltin } from 'native:loader';
import { invalidState } from '../../internal/errors.js';
import { validateBoolean, validateObject, validateString } from '../../internal/validators.js';

const SCHEME = 'mock:';
/** The source of a mock reaches its exports through this property of `node:test`. */
const EXPORTS_OF = 'coil.test.mockedExports';

/** By the URL of the real module. */
const mocks = new Map();
let isHooked = false;
let lastVersion = 0;

const mockAt = (mockUrl) => mocks.get(decodeURIComponent(mockUrl.slice(mockUrl.indexOf('/') + 1)));

function resolve(specifier, context, nextResolve) {
  const resolved = nextResolve(specifier, context);
  const mock = mocks.get(resolved.url);
  if (mock === undefined) return resolved;
  // The loader keeps a module for each URL, so a mock that is not cached gets a new one each time.
  const version = mock.cache ? mock.version : ++lastVersion;
  const kind = [...context.conditions].includes('require') ? 'commonjs' : 'module';
  return {
    url: `${SCHEME}${kind}-${version}/${encodeURIComponent(resolved.url)}`,
    format: kind,
    shortCircuit: true,
  };
}

function loadSource(url, context, nextLoad) {
  if (!url.startsWith(SCHEME)) return nextLoad(url, context);
  const given = `process.getBuiltinModule('node:test')[Symbol.for('${EXPORTS_OF}')](${JSON.stringify(url)})`;
  if (url.startsWith(`${SCHEME}commonjs`)) {
    const source = `const { default: whole = {}, ...named } = ${given}; module.exports = Object.keys(named).length > 0 ? Object.assign(whole, named) : whole;`;
    return { format: 'commonjs', source, shortCircuit: true };
  }
  const exports = Object.keys(mockAt(url).exports).map((name, index) => {
    const quoted = JSON.stringify(name);
    return `const export${index} = given[${quoted}]; export { export${index} as ${quoted} };`;
  });
  return { format: 'module', source: `const given = ${given};\n${exports.join('\n')}`, shortCircuit: true };
}

function urlOf(specifier, callerFile) {
  if (/^(file|node):/.test(specifier)) return specifier;
  const { createRequire, isBuiltin } = requireBuiltin('module');
  if (isBuiltin(specifier)) return `node:${specifier}`;
  return load('url/convert.js').pathToFileURL(createRequire(callerFile).resolve(specifier)).href;
}

/** @param {string} callerFile What a relative specifier is relative to. */
export function mockModule(given, options, callerFile) {
  if (!runtimeOptions.test.moduleMocks)
    throw invalidState('mock.module needs --experimental-test-module-mocks');
  const specifier = load('url/convert.js').isURL(given) ? given.href : given;
  validateString(specifier, 'specifier');
  validateObject(options, 'options');
  const { cache = false, namedExports = {}, exports = {} } = options;
  validateBoolean(cache, 'options.cache');
  validateObject(namedExports, 'options.namedExports');
  validateObject(exports, 'options.exports');
  const url = urlOf(specifier, callerFile);
  if (mocks.has(url)) throw invalidState(`Cannot mock '${specifier}'. The module is already mocked.`);
  const fallback = 'defaultExport' in options ? { default: options.defaultExport } : undefined;
  const mock = { cache, version: ++lastVersion, exports: { ...namedExports, ...fallback, ...exports } };
  mocks.set(url, mock);
  Object.defineProperty(requireBuiltin('test'), Symbol.for(EXPORTS_OF), {
    value: (at) => mockAt(at).exports,
    configurable: true,
  });
  if (!isHooked) requireBuiltin('module').registerHooks({ resolve, load: loadSource });
  isHooked = true;
  return {
    restore() {
      if (mocks.get(url) === mock) mocks.delete(url);
    },
  };
}

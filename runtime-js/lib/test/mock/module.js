// `mock.module`: hooks in the loader that answer for a module with the exports that a test gives.

import { runtimeOptions } from 'native:options';
import { load, requireBuiltin } from 'native:loader';
import { invalidState } from '../../internal/errors.js';
import { validateBoolean, validateObject, validateString } from '../../internal/validators.js';

/** The source of a mock reaches its exports through this property of `node:test`. */
const EXPORTS_OF = 'coil.test.mockedExports';
const MOCK_URL = /^mock:(\d+)\/\d+\/(\w+)\.(cjs|mjs|json)$/;
const EXTENSIONS = { commonjs: 'cjs', module: 'mjs', json: 'json' };

/** By their numbers. */
const mocks = new Map();
let isHooked = false;
let lastNumber = 0;

/** `require` asks no hook about a request that it has answered before, while the answer is in here. */
const requireCache = () => requireBuiltin('module')._cache;

const isPackage = (specifier) => !/^(\.{0,2}\/|\.{1,2}$|\w+:)/.test(specifier);

function findMock(specifier, url, context, nextResolve) {
  // A package may give `import` another file than `require`, which is the one that a mock knows.
  const isSamePackage = (mock) =>
    mock.specifier === specifier &&
    isPackage(specifier) &&
    nextResolve(specifier, { ...context, parentURL: mock.parentURL }).url === url;
  return mocks.values().find((mock) => mock.url === url || isSamePackage(mock));
}

function resolve(specifier, context, nextResolve) {
  const isRequire = [...context.conditions].includes('require');
  const resolved = nextResolve(specifier, context);
  const mock = findMock(specifier, resolved.url, context, nextResolve);
  if (mock === undefined) return resolved;
  // The loader keeps a module for each URL, so a mock that is not cached gets a new one each time.
  const version = mock.cache ? 0 : ++lastNumber;
  const format = isRequire ? 'commonjs' : resolved.url.endsWith('.json') ? 'json' : 'module';
  const isWhole = isRequire || resolved.url.startsWith('node:') || /^commonjs/.test(resolved.format);
  const url = `mock:${mock.number}/${version}/${isWhole ? 'whole' : 'apart'}.${EXTENSIONS[format]}`;
  return { url, format, shortCircuit: true };
}

/** The default export of CommonJS is the whole module, and so has the named ones on it. */
function exportsAt(url) {
  const [, number, shape] = MOCK_URL.exec(url);
  const { exports, cache } = mocks.get(Number(number));
  if (!cache) delete requireCache()[url];
  if (shape === 'apart') return exports;
  const { default: whole = {}, ...named } = exports;
  if (Object.keys(named).length === 0) return { default: whole };
  if (Object(whole) !== whole)
    throw new Error(
      'Cannot create mock because named exports cannot be applied to the provided default export.',
    );
  return { ...named, default: Object.assign(whole, named) };
}

function loadSource(url, context, nextLoad) {
  const [, , , extension] = MOCK_URL.exec(url) ?? [];
  if (extension === undefined) return nextLoad(url, context);
  const given = `process.getBuiltinModule('node:test')[Symbol.for('${EXPORTS_OF}')](${JSON.stringify(url)})`;
  if (extension === 'cjs')
    return { format: 'commonjs', source: `module.exports = ${given}.default;`, shortCircuit: true };
  if (extension === 'json')
    return { format: 'json', source: JSON.stringify(exportsAt(url).default ?? {}), shortCircuit: true };
  const exports = Object.keys(exportsAt(url)).map((name, index) => {
    const quoted = JSON.stringify(name);
    return `const export${index} = given[${quoted}]; export { export${index} as ${quoted} };`;
  });
  return { format: 'module', source: `const given = ${given};\n${exports.join('\n')}`, shortCircuit: true };
}

const toUrl = (file) => (file.startsWith('file:') ? file : load('url/convert.js').pathToFileURL(file).href);

function urlOf(specifier, parentURL) {
  if (/^(file|node):/.test(specifier)) return specifier;
  const { createRequire, isBuiltin } = requireBuiltin('module');
  if (isBuiltin(specifier)) return `node:${specifier}`;
  try {
    return toUrl(createRequire(parentURL).resolve(specifier));
  } catch (error) {
    // Only `import` can load this package, and its name is enough to match that.
    if (error.code === 'ERR_PACKAGE_PATH_NOT_EXPORTED') return specifier;
    throw error;
  }
}

/** @param {string} callerFile What a relative specifier is relative to. */
export function mockModule(given, options, callerFile = '[unknown]') {
  if (!runtimeOptions.test.moduleMocks)
    throw invalidState('mock.module needs --experimental-test-module-mocks');
  const specifier = load('url/convert.js').isURL(given) ? given.href : given;
  validateString(specifier, 'specifier');
  validateObject(options, 'options');
  const { cache = false, namedExports = {}, exports = {} } = options;
  validateBoolean(cache, 'options.cache');
  validateObject(namedExports, 'options.namedExports');
  validateObject(exports, 'options.exports');
  const parentURL = toUrl(callerFile);
  const url = urlOf(specifier, parentURL);
  if (
    mocks
      .values()
      .some((mock) => mock.url === url || (mock.specifier === specifier && mock.parentURL === parentURL))
  )
    throw invalidState(`Cannot mock '${specifier}'. The module is already mocked.`);
  const fallback = 'defaultExport' in options ? { default: options.defaultExport } : undefined;
  const number = ++lastNumber;
  mocks.set(number, {
    number,
    specifier,
    parentURL,
    url,
    cache,
    exports: { ...namedExports, ...fallback, ...exports },
  });
  if (!isHooked) {
    Object.defineProperty(requireBuiltin('test'), Symbol.for(EXPORTS_OF), { value: exportsAt });
    requireBuiltin('module').registerHooks({ resolve, load: loadSource });
  }
  isHooked = true;
  const file = url.startsWith('file:') && load('url/convert.js').fileURLToPath(url);
  const original = file && requireCache()[file];
  if (original) delete requireCache()[file];
  return {
    restore() {
      if (!mocks.delete(number)) return;
      delete requireCache()[`mock:${number}/0/whole.cjs`];
      if (original) requireCache()[file] = original;
    },
  };
}

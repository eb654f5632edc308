// The loader's warnings, and the advice that it adds to errors.

import { load } from 'native:loader';
import { runtimeOptions } from 'native:options';

const EXPERIMENTAL = 'is an experimental feature and might change at any time';

const MODULE_SYNTAX_ERRORS = [
  'Cannot use import statement outside a module',
  "Unexpected token 'export'",
  "Cannot use 'import.meta' outside a module",
];

const INSTEAD_OF_GLOBAL = {
  require: 'replace require() with import',
  module: 'use export instead of module.exports/exports',
  exports: 'use export instead of module.exports/exports',
  __filename: 'use import.meta.filename instead',
  __dirname: 'use import.meta.dirname instead',
};

const warned = new Set();

function isFirst(topic) {
  return !warned.has(topic) && warned.add(topic);
}

export function warnOnce(message, type) {
  if (isFirst(message)) process.emitWarning(message, type);
}

export const warnOfEntryUrl = () => warnOnce(`--entry-url ${EXPERIMENTAL}`, 'ExperimentalWarning');

export function warnOfLoaderFlag(loaders) {
  const quote = (specifier) => JSON.stringify(encodeURI(specifier)).replaceAll("'", '%27');
  const calls = loaders.map((specifier) => `register(${quote(specifier)}, pathToFileURL("./"));`);
  const imports = 'import { register } from "node:module"; import { pathToFileURL } from "node:url";';
  warnOnce(
    '`--experimental-loader` may be removed in the future; instead use `register()`:\n' +
      `--import 'data:text/javascript,${imports} ${calls.join(' ')}'`,
    'ExperimentalWarning',
  );
}

export function warnOfTypelessPackage(url, manifest) {
  if (!isFirst(manifest)) return;
  process.emitWarning(
    `Module type of ${url} is not specified and it doesn't parse as CommonJS.\n` +
      'Reparsing as ES module because module syntax was detected. This incurs a performance overhead.\n' +
      `To eliminate this warning, add "type": "module" to ${manifest}.`,
    { code: 'MODULE_TYPELESS_PACKAGE_JSON' },
  );
}

/** It does not wait for a tick, since the syntax error that follows may end the process. */
export function warnIfModuleSyntax(syntaxError, filename) {
  if (!MODULE_SYNTAX_ERRORS.includes(syntaxError)) return;
  const message = `Failed to load the ES module: ${filename}. Make sure to set "type": "module" in the nearest package.json file or use the .mjs extension.`;
  process.emit('warning', Object.assign(new Error(message), { name: 'Warning' }));
}

/** `--trace-require-module`. */
export function traceRequiredModule(filename, requirer) {
  const isSkipped =
    runtimeOptions.modules.traceRequireModule !== 'all' && requirer?.includes('/node_modules/');
  if (isSkipped || !isFirst(traceRequiredModule)) return;
  const from = requirer === undefined ? 'The program' : `CommonJS module ${requirer}`;
  process.emitWarning(
    `${from} is loading ES Module ${filename} using require().\nSupport for loading ES Module in require() ${EXPERIMENTAL}`,
    'ExperimentalWarning',
  );
}

/** @param {string | undefined} manifest The `package.json` that alone makes the file an ES module. */
export function explainMissingGlobal(error, name, hasTopLevelAwait, manifest) {
  if (error.name !== 'ReferenceError') return;
  const { message, stack } = error;
  if (hasTopLevelAwait) {
    error.code = 'ERR_AMBIGUOUS_MODULE_SYNTAX';
    error.message = `Cannot determine intended module format because both '${name}' and top-level await are present. If the code is intended to be CommonJS, wrap await in an async function. If the code is intended to be an ES module, ${INSTEAD_OF_GLOBAL[name]}.`;
  } else {
    error.message += ` in ES module scope${name === 'require' ? ', you can use import instead' : ''}`;
    if (manifest !== undefined) {
      error.message += `\nThis file is being treated as an ES module because it has a '.js' file extension and '${manifest}' contains "type": "module". To treat it as a CommonJS script, rename it to use the '.cjs' file extension.`;
    }
  }
  if (typeof stack === 'string') error.stack = stack.replace(message, () => error.message);
}

const parents = new WeakMap();

export const parentOf = (module) => (parents.has(module) ? parents.get(module) : module?.parent);

/** Under `--pending-deprecation`, makes any use of `module.parent` warn. */
export function deprecateParent(module) {
  const warn = () =>
    load('util/deprecate.js').warnPending(
      'module.parent is deprecated due to accuracy issues. Please use require.main to find program entry point instead.',
      'DEP0144',
    );
  parents.set(module, module.parent);
  Object.defineProperty(module, 'parent', {
    get() {
      warn();
      return parents.get(module);
    },
    set(parent) {
      warn();
      parents.set(module, parent);
    },
  });
}

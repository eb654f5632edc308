// `import './a.wasm'`. The loader runs an ES module that is written here, with the same imports and exports.

import { requireWasm } from './native.js';

/** The exports of each instance by its module's namespace, where a global is only a value. */
const instanceExports = new WeakMap();
const isReserved = (name) => name.startsWith('wasm:') || name.startsWith('wasm-js:');
const quoted = JSON.stringify;
let hasWarned = false;

function checkNames(imports, exports, url, LinkError) {
  for (const { module, name } of imports) {
    if (module.startsWith('wasm-js:')) throw new LinkError(`Invalid Wasm import "${module}" in ${url}`);
    if (isReserved(name)) throw new LinkError(`Invalid Wasm import name "${name}" in ${url}`);
  }
  for (const { name } of exports) {
    if (isReserved(name)) throw new LinkError(`Invalid Wasm export name "${name}" in ${url}`);
  }
}

function sourceText(specifiers, exports) {
  return [
    ...specifiers.map((specifier, index) => `import * as m${index} from ${quoted(specifier)};`),
    `const values = import.meta.instantiate(import.meta.namespace, [${specifiers.map((_, index) => `m${index}`)}]);`,
    ...exports.map(
      ({ name }, index) => `const e${index} = values[${index}]; export { e${index} as ${quoted(name)} };`,
    ),
  ].join('\n');
}

function valueOfGlobal(global) {
  try {
    return global.value;
  } catch {
    // A vector has no form in JavaScript, but another module can still import it.
    return undefined;
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {string} url
 */
export function describeModule(bytes, url) {
  const { Instance, LinkError, Module } = requireWasm('Importing a .wasm file').WebAssembly;
  let wasmModule;
  try {
    wasmModule = new Module(bytes, {
      builtins: ['js-string'],
      importedStringConstants: 'wasm:js/string-constants',
    });
  } catch (error) {
    error.message = `${url}: ${error.message}`;
    throw error;
  }
  const [imports, exports] = [Module.imports(wasmModule), Module.exports(wasmModule)];
  checkNames(imports, exports, url, LinkError);
  const specifiers = [...new Set(imports.map(({ module }) => module))];

  function instantiateWasm(ownNamespace, namespaces) {
    if (!hasWarned) {
      hasWarned = true;
      const warning =
        'Importing WebAssembly module instances is an experimental feature and might change at any time';
      process.emitWarning(warning, 'ExperimentalWarning');
    }
    const importObject = { __proto__: null };
    for (const [index, namespace] of namespaces.entries())
      importObject[specifiers[index]] = instanceExports.get(namespace) ?? namespace;
    const made = new Instance(wasmModule, importObject).exports;
    instanceExports.set(ownNamespace, made);
    return exports.map(({ name, kind }) => (kind === 'global' ? valueOfGlobal(made[name]) : made[name]));
  }

  return { __proto__: null, text: sourceText(specifiers, exports), wasmModule, instantiateWasm };
}

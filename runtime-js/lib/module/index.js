// node:module. The `Module` class is the loader's own, from Rust; this adds what only tools use.

import { builtinModules, createRequire, isBuiltin, moduleClass, syncBuiltinESMExports } from 'native:module';
import { invalidArgValue } from '../internal/errors.js';
import { defineLazyExports } from '../internal/lazy.js';

const Module = moduleClass();

Object.assign(Module, {
  Module,
  builtinModules: Object.freeze(builtinModules()),
  isBuiltin: (name) => typeof name === 'string' && isBuiltin(name),
  syncBuiltinESMExports,
  createRequire: function (filename) {
    const location = typeof filename === 'string' ? filename : filename?.href;
    const require = typeof location === 'string' ? createRequire(location) : undefined;
    if (require) return require;
    throw invalidArgValue(
      'filename',
      filename,
      'must be a file URL object, file URL string, or absolute path string',
    );
  },
});

defineLazyExports(Module, 'module/compile-cache.js', [
  'constants',
  'enableCompileCache',
  'flushCompileCache',
  'getCompileCacheDir',
]);
defineLazyExports(Module, 'module/find-package.js', ['findPackageJSON']);
defineLazyExports(Module, 'module/hooks.js', ['register', 'registerHooks']);
defineLazyExports(Module, 'module/source-map.js', ['SourceMap']);
defineLazyExports(Module, 'module/source-maps.js', [
  'findSourceMap',
  'getSourceMapsSupport',
  'setSourceMapsSupport',
]);
defineLazyExports(Module, 'module/typescript.js', ['stripTypeScriptTypes']);

export default Module;

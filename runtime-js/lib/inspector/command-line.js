// What a client's console has besides the globals. It is made here so that it belongs to the script's realm.

import { requireBuiltin } from 'native:loader';
import { process } from 'native:process';

const Module = requireBuiltin('module');
const parent = new Module('<inspector console>');
parent.paths = Module._nodeModulePaths(process.cwd());

const require = Object.assign((id) => parent.require(id), {
  resolve: (request, options) => Module._resolveFilename(request, parent, false, options),
  main: process.mainModule,
  extensions: Module._extensions,
  cache: Module._cache,
});

export const commandLine = { require, keys: Object.keys, values: Object.values };

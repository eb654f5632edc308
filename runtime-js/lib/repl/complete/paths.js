// Completion of module specifiers and file names.

import { requireBuiltin } from 'native:loader';
import { autoloaded, workingDirectory } from '../context.js';

const fs = requireBuiltin('fs');
const Module = requireBuiltin('module');
const { extname, resolve } = requireBuiltin('path');

/** @returns {[name: string, isFolder: boolean][]} Nothing for a folder that cannot be read. */
function entriesOf(folder) {
  const leadsToFolder = (entry) =>
    entry.isSymbolicLink() ? isFolder(resolve(folder, entry.name)) : entry.isDirectory();
  try {
    return fs.readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, leadsToFolder(entry)]);
  } catch {
    return [];
  }
}

function isFolder(path) {
  try {
    return fs.statSync(path).isDirectory();
  } catch {
    return false;
  }
}

const folderOf = (typed) => typed.slice(0, typed.lastIndexOf('/') + 1);

/** `require` adds extensions and finds a folder's index. `import` does the second only for a package. */
function spellings([name, isDirectory], isRequire, isPackage) {
  if (isDirectory) return isRequire || isPackage ? [name, `${name}/`] : [`${name}/`];
  const extension = extname(name);
  if (isRequire && extension in Module._extensions) return [name.slice(0, -extension.length)];
  return /^\.(?:[cm]?[jt]s|json|node|wasm)$/.test(extension) ? [name] : [];
}

/** @returns {string[][]} Groups of specifiers, some of which may not start with `typed`. */
export function findSpecifiers(typed, isRequire, mayReadDisk) {
  if (typed === '.' || typed === '..') return [['./', '../']];
  const isPath = /^\.{0,2}\//.test(typed);
  const folder = folderOf(typed);
  const isPackage = /^(?:@[^/]*\/)?$/.test(folder);
  const cwd = workingDirectory();
  const roots = isPath ? [cwd] : [...Module._nodeModulePaths(cwd), ...(isRequire ? Module.globalPaths : [])];
  const found = (mayReadDisk ? roots : [])
    .flatMap((root) => entriesOf(resolve(root, folder)))
    .filter(([name]) => !name.startsWith('.') || typed[folder.length] === '.')
    .flatMap((entry) => spellings(entry, isRequire, isPackage))
    .map((name) => folder + name);
  if (isPath) return [found];
  const prefixed = Module.builtinModules
    .filter((name) => !name.startsWith('_'))
    .map((name) => (name.startsWith('node:') ? name : `node:${name}`));
  return [prefixed, autoloaded.names, found];
}

/** @returns {[string[], string]} The candidates for the last part of a path, and that part. */
export function findFiles(typed) {
  const folder = resolve(workingDirectory(), folderOf(typed));
  const last = typed.slice(folderOf(typed).length);
  const show = ([name, isDirectory]) => (isDirectory ? `${name}/` : name);
  const matches = entriesOf(folder).filter(([name]) => name.startsWith(last));
  if (matches.length !== 1 || matches[0][0] !== last || !matches[0][1])
    return [matches.map(show).sort(), last];
  const inside = entriesOf(resolve(folder, last)).map((entry) => `${last}/${show(entry)}`);
  return [inside.sort(), last];
}

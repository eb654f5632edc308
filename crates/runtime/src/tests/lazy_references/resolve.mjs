// Resolves every reference that the scanners find. `loader` is `native:loader`, which the Rust test provides.
// Loading a file links it, and so checks its static imports too, those of `native:` modules included.
import fs from 'node:fs';
import path from 'node:path';
import { scanJs } from './scan-js.mjs';
import { scanRust } from './scan-rust.mjs';
import { withoutComments } from './text.mjs';

const ROOT = path.join(import.meta.dirname, '../../../../..');
const LIB = 'runtime-js/lib';

/** Far fewer than there are. A scanner that has lost its way must not pass. */
const FEWEST_NAMES = { '.rs': 100, '.js': 500 };

function readSources(folder, extension) {
  const files = fs.readdirSync(path.join(ROOT, folder), { recursive: true });
  return files
    .filter((file) => file.endsWith(extension) && !/\btests\b|^(boa|generator|xtask)\//.test(file))
    .map((file) => ({ file, path: `${folder}/${file}`, code: withoutComments(fs.readFileSync(path.join(ROOT, folder, file), 'utf8')) }));
}

function requireNames(exports, names, label) {
  const missing = names.filter((name) => !(name in exports));
  if (missing.length > 0) throw new Error(`${label} has no export ${missing.join(', ')}`);
}

function readAccessors(file) {
  for (const target of Object.values(loader.load(file))) {
    const missing = Object.getOwnPropertyNames(target).filter((name) => target[name] === undefined);
    if (missing.length > 0) throw new Error(`nothing exports ${missing.join(', ')}`);
  }
}

function requireOption(names) {
  const isGroup = (value) => value !== undefined && Object.getPrototypeOf(value) === null;
  let value = loader.load('native:options').runtimeOptions;
  for (const name of names) {
    if (!isGroup(value)) return;
    if (!(name in value)) throw new Error(`there is no option ${names.join('.')}`);
    value = value[name];
  }
  if (isGroup(value)) throw new Error('cannot tell which option is meant: write its whole path');
}

function resolve({ file, module, accessorsOf, option, names }) {
  if (option) return requireOption(option);
  if (accessorsOf) return readAccessors(accessorsOf);
  if (names?.length === 0) throw new Error('cannot tell which export is meant: write the path and the name as literals');
  if (module) return requireNames(loader.requireBuiltin(module), names ?? [], `node:${module}`);
  requireNames(loader.load(file), names ?? [], file);
}

/** @param {string[]} publicModules */
export function findFaults(publicModules) {
  const faults = [];
  const attempt = (place, reference) => {
    try {
      resolve(reference);
    } catch (error) {
      faults.push(`${place}: ${error.message}`);
    }
  };
  for (const module of publicModules) attempt(`node:${module}`, { file: `${module}/index.js`, names: ['default'] });
  for (const [folder, extension, scan] of [['crates', '.rs', scanRust], [LIB, '.js', scanJs]]) {
    const sources = readSources(folder, extension);
    let count = 0;
    for (const source of sources) {
      for (const reference of scan(source, sources)) {
        attempt(`${source.path}:${source.code.slice(0, reference.offset).split('\n').length}`, reference);
        count += reference.names?.length ?? 0;
      }
    }
    if (count < FEWEST_NAMES[extension]) faults.push(`only ${count} names were found in ${folder}`);
  }
  return faults;
}

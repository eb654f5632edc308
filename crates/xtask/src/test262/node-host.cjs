#!/usr/bin/env -S node --experimental-vm-modules --no-warnings
// Runs test262 files on Node, for `cargo xtask test262 --host`. It answers as the engine's `test262_host` does.
const fs = require('node:fs');
const path = require('node:path');
const readline = require('node:readline');
const { setImmediate: nextTurn } = require('node:timers/promises');
const vm = require('node:vm');

const harness = new Map();
function harnessScript(name) {
  if (!harness.has(name)) harness.set(name, new vm.Script(fs.readFileSync(path.join(process.argv[2], name), 'utf8')));
  return harness.get(name);
}

/** The words of a list or a scalar in a test's front matter. */
function field(source, name) {
  const found = new RegExp(`^\\s*${name}:(.*(?:\\s+- .*)*)`, 'm').exec(/\/\*---[\s\S]*?---\*\//.exec(source)?.[0]);
  return found?.[1].match(/\w[\w.-]*/g) ?? [];
}

function createRealm(print) {
  const global = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  const $262 = {
    global,
    createRealm: () => createRealm(print).$262,
    evalScript: (source) => vm.runInContext(source, global),
    detachArrayBuffer: (buffer) => void (buffer.detached || structuredClone(buffer, { transfer: [buffer] })),
  };
  for (const [name, value] of Object.entries({ $262, print }))
    Object.defineProperty(global, name, { value, writable: true, configurable: true });
  return global;
}

/** Compiles a test, and gives the function that runs it. */
function compile(file, source, isModule, context) {
  const modules = new Map();
  const evaluations = new Map();
  function load(name, text, type) {
    if (type !== 'json') return new vm.SourceTextModule(text, { context, identifier: name, importModuleDynamically });
    const value = context.JSON.parse(text);
    const module = new vm.SyntheticModule(['default'], () => module.setExport('default', value), { context });
    return module;
  }
  function find(specifier, _, { attributes }) {
    const name = path.resolve(path.dirname(file), specifier);
    if (!modules.has(name)) modules.set(name, load(name, fs.readFileSync(name, 'utf8'), attributes?.type));
    return modules.get(name);
  }
  async function start(module) {
    if (module.status === 'unlinked') await module.link(find);
    await module.evaluate();
    return module;
  }
  function importModuleDynamically(specifier, _, attributes) {
    const module = find(specifier, undefined, { attributes });
    if (!evaluations.has(module)) evaluations.set(module, start(module));
    return evaluations.get(module);
  }
  if (isModule) {
    modules.set(file, load(file, source));
    return () => importModuleDynamically(file);
  }
  // Node never frees a script that has the hook.
  const script = new vm.Script(source, source.includes('import') ? { importModuleDynamically } : {});
  return async () => void script.runInContext(context);
}

async function passesAs(file, source, flags) {
  let printed;
  const context = createRealm((text) => (printed = text));
  const includes = ['assert.js', 'sta.js', ...field(source, 'includes')];
  if (flags.includes('async')) includes.push('doneprintHandle.js');
  if (!flags.includes('raw')) for (const name of includes) harnessScript(name).runInContext(context);
  const expected = source.includes('negative:') && field(source, 'type')[0];
  let isEarly = true;
  try {
    const run = compile(file, source, flags.includes('module'), context);
    isEarly = false;
    await run();
  } catch (error) {
    return error?.constructor?.name === expected && isEarly === (field(source, 'phase')[0] === 'parse');
  }
  if (!flags.includes('async')) return !expected;
  for (let turn = 0; turn < 20 && printed === undefined; turn++) await nextTurn();
  return printed === 'Test262:AsyncTestComplete';
}

async function passes(file) {
  const source = fs.readFileSync(file, 'utf8');
  const flags = field(source, 'flags');
  if (!flags.includes('onlyStrict') && !(await passesAs(file, source, flags))) return false;
  const isUnchanged = ['raw', 'module', 'noStrict'].some((flag) => flags.includes(flag));
  return isUnchanged || passesAs(file, `'use strict';\n${source}`, flags);
}

process.on('unhandledRejection', () => {});
(async () => {
  for await (const file of readline.createInterface({ input: process.stdin }))
    console.log((await passes(file).catch(() => false)) ? 'pass' : 'fail');
})();

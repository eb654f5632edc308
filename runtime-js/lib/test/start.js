// Runs test files, between the `globalSetup` and `globalTeardown` of the module that the settings name.

import { load } from 'native:loader';
import { importModule } from 'native:module';
import { validateFunction } from '../internal/validators.js';
import path from '../path/index.js';
import { crashWith } from './failure.js';

/** Calls the module's `globalSetup`, and resolves to its `globalTeardown`. */
async function setUpGlobally(file, cwd) {
  const nothing = () => {};
  if (file === undefined) return nothing;
  const namespace = await importModule(load('url/convert.js').pathToFileURL(path.resolve(cwd, file)).href);
  const { globalSetup = nothing, globalTeardown = nothing } = { ...namespace.default, ...namespace };
  validateFunction(globalSetup, 'globalSetupModule.globalSetup');
  validateFunction(globalTeardown, 'globalSetupModule.globalTeardown');
  await globalSetup();
  return globalTeardown;
}

/** For a test file that is run by itself. */
export async function beginAfterSetup(root, file, cwd) {
  try {
    root.globalTeardown = await setUpGlobally(file, cwd);
  } catch (error) {
    return crashWith(error);
  }
  await root.begin();
}

/**
 * @param {() => string[]} findFiles
 * @param {() => {emit: Function, close: (success: boolean) => unknown}} openOutput
 * @param {() => object} openRoot For files that run in this process. It brings its own output.
 */
export async function runFiles(findFiles, settings, { openOutput, openRoot }) {
  const { randomSeed, isolation, watch, cwd } = settings;
  const tearDown = await setUpGlobally(settings.globalSetupPath, cwd);
  const ordered = () =>
    randomSeed === undefined ? findFiles() : load('test/shuffle.js').shuffled(findFiles(), randomSeed);
  if (isolation === 'none' && !watch) {
    const root = Object.assign(openRoot(), { globalTeardown: tearDown });
    return load('test/in-process.js').runInProcess(ordered(), root, cwd);
  }
  const output = openOutput();
  let success = true;
  if (watch) await load('test/watch.js').watchFiles(findFiles, settings, output.emit);
  else success = await load('test/children.js').runInChildren(ordered(), settings, output.emit);
  await tearDown();
  await output.close(success);
}

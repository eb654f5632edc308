// Runs test files, between the `globalSetup` and `globalTeardown` of the module that the settings name.

import { load } from 'native:loader';
import { importModule } from 'native:module';
import { validateFunction } from '../internal/validators.js';

/** Calls the module's `globalSetup`, and resolves to its `globalTeardown`. */
async function setUpGlobally(path) {
  const nothing = () => {};
  if (path === undefined) return nothing;
  const namespace = await importModule(load('url/convert.js').pathToFileURL(path).href);
  const { globalSetup = nothing, globalTeardown = nothing } = { ...namespace.default, ...namespace };
  validateFunction(globalSetup, 'globalSetupModule.globalSetup');
  validateFunction(globalTeardown, 'globalSetupModule.globalTeardown');
  await globalSetup();
  return globalTeardown;
}

/** @param {{emit: Function, close: (success: boolean) => unknown}} output */
export async function runFiles(files, settings, output) {
  const tearDown = await setUpGlobally(settings.globalSetupPath);
  const close = async (success) => {
    await tearDown();
    await output.close(success);
  };
  if (settings.isolation === 'none')
    await load('test/in-process.js').runInProcess(files, settings, { ...output, close });
  else await close(await load('test/children.js').runInChildren(files, settings, output.emit));
}

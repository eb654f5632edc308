// Runs test files in this process, under one root.

import { importModule } from 'native:module';
import path from '../path/index.js';
import { pathToFileURL } from '../url/convert.js';
import { declare } from './declare.js';
import { Root } from './root.js';

export async function runInProcess(files, settings, output) {
  const root = new Root({ ...settings, isChild: false, endsWhenIdle: true }, output);
  for (const name of files) {
    try {
      await root.enter(() => importModule(pathToFileURL(path.resolve(settings.cwd, name)).href));
    } catch (error) {
      declare('test', root, [name, () => Promise.reject(error)], undefined, runInProcess);
    }
  }
  await root.begin();
  if (root.isIdle) root.onIdle();
}

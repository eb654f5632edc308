// Runs test files in this process, under one root.

import { importModule } from 'native:module';
import path from '../path/index.js';
import { pathToFileURL } from '../url/convert.js';
import { Test } from './test.js';

/** A file is itself reported as a test if it fails to load, or declares none. */
export async function runInProcess(files, root, cwd) {
  for (const name of files) {
    const [file, declared] = [path.resolve(cwd, name), root.children.length];
    const report = (fn) => root.add(new Test(root, name, {}, { line: 1, column: 1, file }, fn));
    root.entryFile = file;
    try {
      await root.enter(() => importModule(pathToFileURL(file).href));
      if (root.children.length === declared) report();
    } catch (error) {
      report(() => Promise.reject(error));
    }
  }
  root.hasAllFiles = true;
  await root.begin();
  if (root.isIdle) root.onIdle();
}

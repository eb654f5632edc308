// Which task a test that is being declared belongs to.

import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import { processOutput } from './output.js';
import { Root } from './root.js';
import { refuseConflicts, settingsFromFlags } from './settings.js';
import { currentTask } from './task.js';

let root;

/** The root that owns the process, which is made on first use. Its tests wait for `begin`. */
export function processRoot() {
  if (root === undefined) {
    const settings = settingsFromFlags();
    refuseConflicts(settings);
    root = new Root({ ...settings, honoursOnly: runtimeOptions.test.isOn }, processOutput(settings));
  }
  return root;
}

/** The task whose code is running, or else the process's root. */
export function currentParent() {
  const task = currentTask.getStore() ?? root;
  if (task) return task;
  const made = processRoot();
  // Under `--test` this is a preloaded module, and the command begins once it has loaded the files.
  if (runtimeOptions.test.isOn) return made;
  const file = runtimeOptions.test.globalSetup;
  if (file === undefined) made.begin();
  else load('test/start.js').beginAfterSetup(made, file, process.cwd());
  return made;
}

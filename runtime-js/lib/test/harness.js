// Which task a test that is being declared belongs to.

import { runtimeOptions } from 'native:options';
import { load } from 'native:loader';
import { processOutput } from './output.js';
import { Root } from './root.js';
import { settingsFromFlags } from './settings.js';
import { currentTask } from './task.js';

let root;

/** The task whose code is running, or else the process's root, which is made on first use. */
export function currentParent() {
  const task = currentTask.getStore();
  if (task) return task;
  if (root === undefined) {
    const settings = settingsFromFlags();
    if (runtimeOptions.test.globalSetup !== undefined && !settings.isChild)
      load('internal/no-effect.js').warnNoEffect(
        '--test-global-setup without --test',
        'the module is not loaded',
      );
    root = new Root(settings, processOutput(settings));
    root.begin();
  }
  return root;
}

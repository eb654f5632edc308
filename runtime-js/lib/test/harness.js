// Which task a test that is being declared belongs to.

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
    root = new Root(settings, processOutput(settings));
    root.begin();
  }
  return root;
}

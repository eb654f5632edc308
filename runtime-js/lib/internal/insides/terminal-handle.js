// The `_handle` of a terminal's stream, through which prompts that block, such as `readline-sync`, turn echo off.

import { StreamHandle } from 'native:net';
import { setRawMode, windowSize } from 'native:tty';

const ENOTTY = -25;

const onceRaw = new Set();

/** A terminal that is left raw would leave the user's shell without echo. */
function restoreAtExit(fd) {
  if (!onceRaw.has(fd)) process.once('exit', () => setRawMode(fd, false));
  onceRaw.add(fd);
}

/** Each gives 0 or a negative error number. */
const methodsFor = (fd) => ({
  setRawMode(mode) {
    const status = setRawMode(fd, Boolean(mode));
    if (mode && status === 0) restoreAtExit(fd);
    return status;
  },

  /** @param {number[]} out Receives the columns and the rows. */
  getWindowSize(out) {
    const size = windowSize(fd);
    if (size) Object.assign(out, size);
    return size ? 0 : ENOTTY;
  },
});

/** A handle that has yet to open `fd`. */
export const terminalHandle = (fd) => Object.assign(new StreamHandle('tty'), methodsFor(fd));

export function TTY(fd) {
  const handle = terminalHandle(fd);
  // As on Node, a descriptor that is no terminal shows in the status of each method.
  handle.open(fd);
  return handle;
}

// node:tty. Packages load it only to ask `isatty`, so the streams load on first use.

import { isTerminal } from 'native:tty';
import { defineLazyExports } from '../internal/lazy.js';

function isatty(fd) {
  return Number.isInteger(fd) && fd >= 0 && fd < 2 ** 31 && isTerminal(fd);
}

const tty = { isatty };

defineLazyExports(tty, 'tty/streams.js', ['ReadStream', 'WriteStream']);

export default tty;

// `fs.Dirent`

import constants from './constants.js';

const kType = Symbol('type');

const TESTS = {
  isDirectory: constants.UV_DIRENT_DIR,
  isFile: constants.UV_DIRENT_FILE,
  isBlockDevice: constants.UV_DIRENT_BLOCK,
  isCharacterDevice: constants.UV_DIRENT_CHAR,
  isSymbolicLink: constants.UV_DIRENT_LINK,
  isFIFO: constants.UV_DIRENT_FIFO,
  isSocket: constants.UV_DIRENT_SOCKET,
};

export class Dirent {
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }
}

for (const [name, type] of Object.entries(TESTS)) {
  function value() {
    return this[kType] === type;
  }
  Object.defineProperty(Dirent.prototype, name, { value, configurable: true, writable: true });
}

export function direntOfStats(name, stats, parentPath) {
  const test = Object.keys(TESTS).find((method) => stats[method]());
  return new Dirent(name, TESTS[test] ?? constants.UV_DIRENT_UNKNOWN, parentPath);
}

// `node:fs/promises`

import * as native from 'native:fs';
import { load } from 'native:loader';
import constants from '../constants.js';

const NATIVE =
  'access chmod chown copyFile lchown link lstat lutimes mkdir mkdtemp readlink rename rm rmdir stat statfs ' +
  'symlink truncate unlink utimes';

const handles = () => load('fs/promises/file-handle.js');
const isHandle = (path) => typeof path?.fd === 'number' && path instanceof handles().FileHandle;

function write(writeWhole, defaultFlag, path, data, options) {
  const isPlain =
    (typeof data === 'string' || ArrayBuffer.isView(data)) && !options?.flush && !isHandle(path);
  return isPlain
    ? writeWhole(notDescriptor(path), data, options)
    : handles().writeThroughHandle(path, data, options, defaultFlag);
}

/** Only the callback API takes a descriptor for a path. */
const notDescriptor = (path) => (typeof path === 'number' ? native.pathText(path) : path);

const promises = {
  appendFile: async (path, data, options) => await write(native.appendFilePromise, 'a', path, data, options),
  writeFile: async (path, data, options) => await write(native.writeFilePromise, 'w', path, data, options),
  readFile: async (path, options) =>
    await (isHandle(path) ? path.readFile(options) : native.readFilePromise(notDescriptor(path), options)),
  readdir: async (path, options) => await native.scandirPromise(path, options),
  realpath: async (path, options) => await native.nativeRealpathPromise(path, options),
  open: (path, flags, mode) => handles().open(path, flags, mode),
  opendir: (path, options) => load('fs/dir.js').opendirPromise(path, options),
  cp: async (src, dest, options) => await load('fs/cp.js').cpPromise(src, dest, options),
  glob: (pattern, options) => load('fs/glob.js').globIterator(pattern, options),
  watch: (filename, options) => load('fs/promises/watch.js').watch(filename, options),
  mkdtempDisposable: (prefix, options) => load('fs/extras.js').mkdtempDisposable(prefix, options),
  async lchmod() {
    throw load('fs/errors.js').methodNotImplemented('lchmod()');
  },
  constants,
};

for (const name of NATIVE.split(' ')) {
  const start = native[`${name}Promise`];
  promises[name] = { [name]: async (first, second, third) => await start(first, second, third) }[name];
}

export default promises;

// `node:fs`. Most functions are native as they stand, and the others are compiled at their first call.

import * as native from 'native:fs';
import { load } from 'native:loader';
import { defineLazy, defineLazyExports } from '../internal/lazy.js';
import constants from './constants.js';

const RESULT_NAMES = Symbol.for('coil.util.promisify.resultNames');

const NATIVE =
  'access chmod chown copyFile fchmod fchown fdatasync fstat fsync ftruncate futimes lchown link lstat lutimes mkdir ' +
  'mkdtemp open readdir readFile readlink realpath rename rm rmdir stat statfs symlink truncate unlink utimes';

const DEFERRED = {
  'fs/transfer.js': 'read readSync readv readvSync write writeSync writev writevSync',
  'fs/cp.js': 'cp cpSync',
  'fs/dir.js': 'opendir opendirSync',
  'fs/extras.js': 'exists mkdtempDisposableSync openAsBlob',
  'fs/glob.js': 'glob globSync',
  'fs/watch.js': 'watch',
  'fs/watch-file.js': 'watchFile unwatchFile',
};

function throwIfFailed(error) {
  if (error) throw error;
}

// Old programs call these two with `new`.
function createReadStream(path, options) {
  return new fs.ReadStream(path, options);
}

function createWriteStream(path, options) {
  return new fs.WriteStream(path, options);
}

const fs = {
  close(fd, callback = throwIfFailed) {
    if (typeof callback !== 'function') load('internal/validators.js').validateFunction(callback, 'cb');
    native.close(fd, callback);
  },
  closeSync: native.closeSync,
  existsSync: native.existsSync,
  createReadStream,
  createWriteStream,
  // Linux cannot change the mode of a link.
  lchmod: undefined,
  lchmodSync: undefined,
  _toUnixTimestamp: native.toUnixTimestamp,
};

for (const name of NATIVE.split(' ')) {
  fs[name] = native[name];
  fs[`${name}Sync`] = native[`${name}Sync`];
}

for (const name of ['appendFile', 'appendFileSync', 'writeFile', 'writeFileSync']) {
  const write = native[name];
  fs[name] = {
    [name]: (path, data, options, callback) =>
      options?.flush === true
        ? load('fs/extras.js').writeAndFlush(fs, name, path, data, options, callback)
        : write(path, data, options, callback),
  }[name];
}

for (const file in DEFERRED) {
  for (const name of DEFERRED[file].split(' ')) {
    let loaded;
    fs[name] = {
      [name](...args) {
        loaded ??= load(file)[name];
        return loaded(...args);
      },
    }[name];
  }
}

fs.realpath.native = native.nativeRealpath;
fs.realpathSync.native = native.nativeRealpathSync;
fs.read[RESULT_NAMES] = ['bytesRead', 'buffer'];
fs.readv[RESULT_NAMES] = ['bytesRead', 'buffers'];
fs.write[RESULT_NAMES] = ['bytesWritten', 'buffer'];
fs.writev[RESULT_NAMES] = ['bytesWritten', 'buffer'];
Object.defineProperty(fs.exists, Symbol.for('nodejs.util.promisify.custom'), {
  value: function exists(path) {
    return new Promise((resolve) => fs.exists(path, resolve));
  },
});

defineLazyExports(fs, 'fs/dirent.js', ['Dirent']);
defineLazyExports(fs, 'fs/dir.js', ['Dir']);
defineLazyExports(fs, 'fs/read-stream.js', ['ReadStream', 'FileReadStream']);
defineLazyExports(fs, 'fs/write-stream.js', ['WriteStream', 'FileWriteStream']);
defineLazyExports(fs, 'fs/utf8-stream.js', ['Utf8Stream']);
defineLazy(fs, 'Stats', () => load('fs/stats.js').publicStats());
defineLazy(fs, 'promises', () => load('fs/promises/index.js').default);
Object.defineProperty(fs, 'constants', { value: constants, enumerable: true });

for (const name of ['F_OK', 'R_OK', 'W_OK', 'X_OK']) {
  Object.defineProperty(fs, name, {
    get() {
      const message = `fs.${name} is deprecated, use fs.constants.${name} instead`;
      load('util/deprecate.js').warnDeprecated(message, 'DEP0176');
      return constants[name];
    },
  });
}

/** What a script has put in the place of `process.binding('fs').readFileUtf8`. */
export const replacedBinding = { readFileUtf8: undefined };

/** The source of a module for `require`, or undefined if no script has replaced the way to read it. */
export function readModuleIfReplaced(path) {
  if (fs.readFileSync !== native.readFileSync) return `${fs.readFileSync(path, 'utf8')}`;
  return replacedBinding.readFileUtf8?.(path, constants.O_RDONLY);
}

export default fs;

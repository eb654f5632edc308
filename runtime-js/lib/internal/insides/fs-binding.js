// `process.binding('fs')`: what `tar` 4 writes files with, and the test of a path that resolvers use.

import { readFileSync } from 'native:fs';
import fs, { replacedBinding } from '../../fs/index.js';
import { notImplemented } from '../errors.js';

const ABSENT =
  `access chmod chown close copyFile existsSync fchmod fchown fdatasync fstat fsync ftruncate futimes
  lchown link lstat lutimes mkdir mkdtemp open openFileHandle read readBuffers readdir readlink realpath
  rename rmdir rmSync stat statfs symlink unlink utimes writeBuffer writeFileUtf8 writeString`.split(/\s+/);

/** Its user sets `oncomplete`. */
class FSReqCallback {}

const members = {
  FSReqCallback,

  /** 0 for a file, 1 for a folder, or a negative error number. */
  internalModuleStat(path) {
    try {
      return Number(fs.statSync(path).isDirectory());
    } catch (error) {
      if (error.errno === undefined) throw error;
      return error.errno;
    }
  },

  readFileUtf8(path, flag) {
    return readFileSync(path, { encoding: 'utf8', flag });
  },

  writeBuffers(fd, buffers, position, request) {
    if (!request) return fs.writevSync(fd, buffers, position);
    fs.writev(fd, buffers, position, (error, written) => request.oncomplete(error, written));
  },
};

for (const name of ABSENT) {
  members[name] = () => {
    throw notImplemented(`process.binding('fs').${name}`);
  };
}

/**
 * `node:fs` does not call through this. A mock that seemed to be installed would let a test write to real files.
 * Yarn replaces `readFileUtf8` so that modules load from its archives, and the loader does call that.
 */
export const fsBinding = new Proxy(members, {
  defineProperty(target, name, descriptor) {
    if (name !== 'readFileUtf8') throw notImplemented("Changing process.binding('fs')");
    const isDefined = Reflect.defineProperty(target, name, descriptor);
    replacedBinding.readFileUtf8 = target.readFileUtf8;
    return isDefined;
  },
});

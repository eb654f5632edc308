// The `Blob` of `fs.openAsBlob`, which reads its file only when it is read.

import { statSync } from 'native:fs';
import { createBlob } from '../buffer/blob.js';
import { DOMException } from '../internal/dom-exception.js';
import { open } from './promises/file-handle.js';

const unreadable = (cause) =>
  new DOMException('The blob could not be read', { name: 'NotReadableError', cause });

/** A part of a `Blob`. `file` has the path, and the size and time that the file must still have. */
class FileRange {
  #file;
  #start;

  constructor(file, start, length) {
    this.#file = file;
    this.#start = start;
    this.length = length;
  }

  subarray(start, end) {
    return new FileRange(this.#file, this.#start + start, end - start);
  }

  async read() {
    const bytes = new Uint8Array(this.length);
    let handle;
    try {
      handle = await open(this.#file.path, 'r');
      for (let filled = 0; filled < bytes.length; ) {
        const { bytesRead } = await handle.read(
          bytes,
          filled,
          Math.min(bytes.length - filled, 2 ** 30),
          this.#start + filled,
        );
        if (bytesRead === 0) throw new Error('The file has shrunk');
        filled += bytesRead;
      }
      const { size, mtimeMs } = await handle.stat();
      if (size !== this.#file.size || mtimeMs !== this.#file.mtimeMs) throw new Error('The file has changed');
      return bytes;
    } catch (error) {
      throw unreadable(error);
    } finally {
      await handle?.close();
    }
  }
}

export function blobOfFile(path, type) {
  const { size, mtimeMs } = statSync(path);
  return createBlob([new FileRange({ path, size, mtimeMs }, 0, size)], type);
}

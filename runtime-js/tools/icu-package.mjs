// Reads the resource bundles in ICU's package of data, which may lie inside a library or a program.

import { readFileSync } from 'node:fs';

/** How a package starts, after the size of its header: little-endian, ASCII, and the format's name. */
const SIGNATURE = Buffer.from('\xda\x27\x14\0\0\0\0\0\x02\0CmnD', 'latin1');

const list = (length, item) => Array.from({ length }, (_, index) => item(index));
const afterHeader = (bytes) => bytes.subarray(bytes.readUInt16LE(0));
const keyAt = (bytes, start) => bytes.toString('latin1', start, bytes.indexOf(0, start));

class Bundle {
  /** `findPool` gives the bundle with the keys and strings that those of a folder share. */
  constructor(bytes, findPool) {
    this.bytes = bytes;
    const [first, keysEnd, attributes] = [4, 8, 24].map((at) => bytes.readUInt32LE(at));
    this.keysStart = 4 + 4 * (first & 0xff);
    this.unitsStart = 4 * keysEnd;
    this.ownKeysEnd = this.unitsStart > this.keysStart ? this.unitsStart : 0;
    this.pool = attributes & 4 ? findPool() : undefined;
    this.pooledStrings = (first >>> 8) | ((attributes & 0xf000) << 12);
    this.pooledShortStrings = attributes >>> 16;
  }

  unit(index) {
    return this.bytes.readUInt16LE(this.unitsStart + 2 * index);
  }

  key(offset) {
    if (offset >= 0 && offset < this.ownKeysEnd) return keyAt(this.bytes, offset);
    const inPool = offset < 0 ? offset & 0x7fffffff : offset - this.ownKeysEnd;
    return keyAt(this.pool.bytes, this.pool.keysStart + inPool);
  }

  /** A string starts with its length in the form of a trail surrogate, or else ends with a zero. */
  ownString(index) {
    const first = this.unit(index);
    let [start, length] = [index, 0];
    if (first < 0xdc00 || first > 0xdfff) while (this.unit(start + length) !== 0) length++;
    else if (first < 0xdfef) [start, length] = [index + 1, first & 0x3ff];
    else [start, length] = [index + 2, ((first - 0xdfef) << 16) | this.unit(index + 1)];
    return this.bytes.toString(
      'utf16le',
      this.unitsStart + 2 * start,
      this.unitsStart + 2 * (start + length),
    );
  }

  string(index) {
    return index < this.pooledStrings
      ? this.pool.ownString(index)
      : this.ownString(index - this.pooledStrings);
  }

  shortString(index) {
    const isPooled = index < this.pooledShortStrings;
    return this.string(isPooled ? index : index - this.pooledShortStrings + this.pooledStrings);
  }

  /** The value whose type and place are in the word at `address`. An alias becomes `{ $: path }`. */
  value(address) {
    const { bytes } = this;
    const word = bytes.readUInt32LE(address);
    const [type, offset] = [word >>> 28, word & 0xfffffff];
    const at = 4 * offset;
    const count = () => (offset === 0 ? 0 : bytes.readInt32LE(at));
    const text = () => bytes.toString('utf16le', at + 4, at + 4 + 2 * count());
    const table = (length, key, value) =>
      Object.fromEntries(list(length, (i) => [this.key(key(i)), value(i)]));
    switch (type) {
      case 0:
        return text();
      case 1:
        return [...bytes.subarray(at + 4, at + 4 + count())];
      case 2: {
        const length = offset === 0 ? 0 : bytes.readUInt16LE(at);
        const values = at + 4 * Math.ceil((length + 1) / 2);
        return table(
          length,
          (i) => bytes.readUInt16LE(at + 2 + 2 * i),
          (i) => this.value(values + 4 * i),
        );
      }
      case 3:
        return { $: text() };
      case 4:
        return table(
          count(),
          (i) => bytes.readInt32LE(at + 4 + 4 * i),
          (i) => this.value(at + 4 * (1 + count() + i)),
        );
      case 5: {
        const length = this.unit(offset);
        return table(
          length,
          (i) => this.unit(offset + 1 + i),
          (i) => this.shortString(this.unit(offset + 1 + length + i)),
        );
      }
      case 6:
        return this.string(offset);
      case 7:
        return (word << 4) >> 4;
      case 8:
        return list(count(), (i) => this.value(at + 4 + 4 * i));
      case 9:
        return list(this.unit(offset), (i) => this.shortString(this.unit(offset + 1 + i)));
      case 14:
        return list(count(), (i) => bytes.readInt32LE(at + 4 + 4 * i));
      default:
        throw new Error(`A resource has the unknown type ${type}`);
    }
  }
}

/** The file with the data of the Node that is running: a shared library, or else Node itself. */
export const packagePath = () =>
  process.report.getReport().sharedObjects.find((path) => path.includes('icudata')) ?? process.execPath;

export class IcuPackage {
  #items = new Map();

  constructor(path) {
    const file = readFileSync(path);
    const start = file.indexOf(SIGNATURE);
    if (start < 0) throw new Error(`${path} holds no ICU data`);
    const contents = afterHeader(file.subarray(start - 2));
    for (let index = 0; index < contents.readUInt32LE(0); index++) {
      const name = /^[^/]+\/(.+)\.res$/.exec(keyAt(contents, contents.readUInt32LE(4 + 8 * index)))?.[1];
      if (name) this.#items.set(name, contents.subarray(contents.readUInt32LE(8 + 8 * index)));
    }
  }

  /** The locales of a folder such as `zone/`, or of the top one. */
  locales(folder) {
    const pattern = new RegExp(`^${folder}(root|[a-z]{2,3}(_[A-Z\\d_]\\w*)?)$`);
    return [...this.#items.keys()].flatMap((name) => pattern.exec(name)?.[1] ?? []);
  }

  read(name) {
    return this.#bundle(name).value(0);
  }

  #bundle(name) {
    return new Bundle(afterHeader(this.#items.get(name)), () => this.#bundle(name.replace(/[^/]+$/, 'pool')));
  }
}

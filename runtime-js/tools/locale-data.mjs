// Writes crates/node-intl/data/locales.bin from Unicode's CLDR, as the ICU in the Node that runs it holds it:
//   node runtime-js/tools/locale-data.mjs
// crates/node-intl/src/archive.rs describes the format and names the releases, which this prints.
// lib/intl/data.js says how locales inherit.

import { writeFileSync } from 'node:fs';
import { constants, zstdCompressSync } from 'node:zlib';
import { IcuPackage, packagePath } from './icu-package.mjs';
import { commonTables } from './locale-common.mjs';
import { TOPICS } from './locale-topics.mjs';

const VERSION = 1;
const [HEADER_SIZE, NAME_SIZE, RECORD_SIZE] = [8, 24, 32];

function* entries(icu) {
  const line = (name, value) => `${name}\t${JSON.stringify(value)}\n`;
  for (const [name, table] of Object.entries(commonTables(icu))) yield [name, line(name, table)];
  for (const [topic, { folder, extract }] of Object.entries(TOPICS)) {
    // The locales of a language have much in common, so they are compressed together.
    for (const [language, locales] of Map.groupBy(icu.locales(folder), (name) => name.split('_')[0])) {
      const lines = locales.flatMap((name) => {
        const data = extract(icu.read(folder + name));
        return data ? line(name.replaceAll('_', '-'), data) : [];
      });
      if (lines.length > 0) yield [`${topic}/${language}`, lines.join('')];
    }
  }
}

function pack(texts) {
  const index = Buffer.alloc(HEADER_SIZE + RECORD_SIZE * texts.length);
  index.writeUInt32LE(VERSION, 0);
  index.writeUInt32LE(texts.length, 4);
  let end = index.length;
  const frames = texts.map(([name, text], number) => {
    const bytes = Buffer.from(text);
    const params = { [constants.ZSTD_c_compressionLevel]: 19 };
    const frame = zstdCompressSync(bytes, { params, pledgedSrcSize: bytes.length });
    const record = HEADER_SIZE + RECORD_SIZE * number;
    index.write(name, record, NAME_SIZE);
    index.writeUInt32LE(end, record + NAME_SIZE);
    end += frame.length;
    index.writeUInt32LE(end, record + NAME_SIZE + 4);
    return frame;
  });
  return Buffer.concat([index, ...frames]);
}

const texts = [...entries(new IcuPackage(packagePath()))].sort(([a], [b]) => (a < b ? -1 : 1));
writeFileSync(new URL('../../crates/node-intl/data/locales.bin', import.meta.url), pack(texts));
console.log(`${texts.length} entries from CLDR ${process.versions.cldr}, in ICU ${process.versions.icu}`);

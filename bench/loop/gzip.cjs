// 64 MB of log lines streamed through gzip and gunzip into a hash.
const { createHash } = require('node:crypto');
const { Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { createGzip, createGunzip } = require('node:zlib');
const block = Buffer.from(
  Array.from(
    { length: 2000 },
    (_, i) => `GET /item/${(i * 7919) % 100003} 200 ${i * 31}`.padEnd(31) + '\n',
  ).join(''),
);
const hash = createHash('sha256');
pipeline(Readable.from(Array(1000).fill(block)), createGzip(), createGunzip(), async (chunks) => {
  for await (const chunk of chunks) hash.update(chunk);
}).then(() => console.log(hash.digest('hex')));

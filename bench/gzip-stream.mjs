// Streams a file through gzip and back into a slow consumer, and reports the peak of memory.
// With real backpressure that does not depend on the size. Usage: gzip-stream.mjs [MEGABYTES]

import { randomBytes } from 'node:crypto';
import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';

const MEGABYTE = 1024 * 1024;
const megabytes = Number(process.argv[2] ?? 1024);

function* contents() {
  const block = Buffer.alloc(MEGABYTE, randomBytes(4096).toString('hex'));
  for (let i = 0; i < megabytes; i++) yield block;
}

let received = 0;
// It rests for a millisecond after each quarter of a megabyte.
const consumer = new Writable({
  write(chunk, _encoding, done) {
    const rests = (received % (MEGABYTE / 4)) + chunk.length >= MEGABYTE / 4;
    received += chunk.length;
    if (rests) setTimeout(done, 1);
    else done();
  },
});

const folder = mkdtempSync(join(tmpdir(), 'gzip-stream-'));
try {
  const path = join(folder, 'input');
  await writeFile(path, contents());
  const start = performance.now();
  await pipeline(createReadStream(path), createGzip(), createGunzip(), consumer);
  if (received !== megabytes * MEGABYTE) throw new Error(`received ${received} bytes`);
  const seconds = Math.round(performance.now() - start) / 1000;
  console.log(
    JSON.stringify({ megabytes, seconds, peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024) }),
  );
} finally {
  rmSync(folder, { recursive: true });
}

// An endpoint whose work is all on the threadpool: it reads a file, gzips it and derives a key from it.
// Prints its port.

import { pbkdf2 } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

const ITERATIONS = 200_000;

const server = createServer(async (_request, response) => {
  const compressed = await promisify(gzip)(await readFile(import.meta.filename));
  const key = await promisify(pbkdf2)(compressed, 'salt', ITERATIONS, 32, 'sha256');
  response.end(`${key.toString('hex')}\n`);
});

server.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));

// While every pool thread is held, resolve4 still answers, and lookup waits for a thread.
import { execFileSync } from 'node:child_process';
import dns from 'node:dns/promises';
import { closeSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from './fixtures/dns-server.mjs';
dns.setServers([await startServer(() => ({ records: [[192, 0, 2, 1]] }))]);
const folder = mkdtempSync(join(tmpdir(), 'dns-pool-'));
const pipe = join(folder, 'pipe');
execFileSync('mkfifo', [pipe]);
// Opening a named pipe to read blocks until it has a writer.
const readers = Array.from({ length: 4 }, () => open(pipe).then((reader) => reader.close()));
const lookup = dns.lookup('localhost', 4).then(() => console.log('lookup'));
for (const name of ['one.test', 'two.test']) console.log('resolve4', await dns.resolve4(name));
console.log('freeing the pool');
const writer = openSync(pipe, 'w');
await Promise.all([lookup, ...readers]);
closeSync(writer);
rmSync(folder, { recursive: true });

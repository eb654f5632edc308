// While hashes fill the pool, resolve4 still answers, and lookup waits behind them.
import crypto from 'node:crypto';
import dns from 'node:dns/promises';
import { startServer } from './fixtures/dns-server.mjs';
dns.setServers([await startServer(() => ({ records: [[192, 0, 2, 1]] }))]);
await dns.resolve4('warm.test');
const finished = [];
let isResolved = false;
// Each hash queues the next until resolve4 has answered, so the pool never has a free thread before then.
const hash = () => crypto.scrypt('password', 'salt', 16, { N: 8192 }, () => {
  finished.push('hash');
  if (!isResolved) hash();
});
for (let i = 0; i < 8; i++) hash();
await Promise.all([
  dns.lookup('localhost', 4).then(() => finished.push('lookup')),
  dns.resolve4('site.test').then(() => { isResolved = finished.push('resolve4'); }),
]);
console.log(finished.filter((what) => what !== 'hash'), finished.indexOf('hash') < finished.indexOf('lookup'));

// lookup in its callback, promise and promisified forms, and its argument checks.
import dns from 'node:dns';
import { promisify } from 'node:util';
console.log(await dns.promises.lookup('localhost', 4), await promisify(dns.lookup)('::1', { all: true }));
console.log(await new Promise((done) => dns.lookup('127.0.0.1', (...results) => done(results))));
for (const args of [[1], ['localhost', 5], ['localhost', { hints: 1 }], ['localhost', { order: 'x' }], ['localhost', 'all']]) {
  try { dns.lookup(...args, () => {}); } catch (error) { console.log(error.message); }
}

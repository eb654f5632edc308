// Long replies, aliases, odd names and every response code are read as Node reads them.
import { Resolver } from 'node:dns/promises';
import { name, startServer } from './fixtures/dns-server.mjs';
const address = (last) => ({ type: 1, ttl: 500, data: [10, 0, 0, last] });
const alias = (target, ttl) => ({ type: 5, ttl, data: name(target) });
const many = Array.from({ length: 200 }, (_, last) => address(last));
const overwrite = (at, byte) => (message) => message.fill(byte, at, at + 1);
const replies = {
  large: { records: many },
  dangling: { code: 3, records: [alias('b.test', 5)] },
  chain: { records: [alias('b.test', 50), alias('c.test', 5), address(1)] },
  alias: { records: [alias('b.test', 5)] },
  address: { records: [address(1)] },
  names: { records: [['My Printer', 'test'], ['a.b', 'c'], ['"();@$\\'], ['\0\x7f\xe9'], []].map(name) },
  stray: [
    { records: [address(66)], hasWrongId: true },
    { records: [address(66)], edit: overwrite(13, 120) },
    { records: [address(66)], edit: overwrite(20, 2) },
    { records: [address(1)] },
  ],
  cut: { records: [address(1)], edit: (message) => message.subarray(0, -2) },
};
const asked = [];
const server = await startServer((host, type, transport) => {
  asked.push(host);
  if (host.startsWith('truncated')) return transport === 'udp' ? { isTruncated: true } : { records: many };
  return host.startsWith('code') ? { code: Number(host.slice(4)) } : (replies[host] ?? replies.address);
});
const resolver = new Resolver({ timeout: 5000, tries: 1 });
resolver.setServers([server]);
const ask = (method, ...args) => resolver[method](...args).catch((error) => error.code);

const long = await Promise.all(['large', 'truncated1', 'truncated2', 'truncated3'].map((host) => ask('resolve4', host)));
console.log(long.map((addresses) => addresses.length));
for (const host of ['dangling', 'chain', 'stray', 'cut']) console.log(host, await ask('resolve4', host, { ttl: true }));
for (const kind of ['4', '6', 'Cname', 'Mx', 'Ns', 'Txt', 'Srv', 'Ptr', 'Soa', 'Any']) {
  console.log(kind, await ask(`resolve${kind}`, 'alias'), await ask(`resolve${kind}`, 'chain'));
}
console.log(await ask('resolvePtr', 'names'));
for (let code = 0; code < 16; code++) console.log(code, await ask('resolve4', `code${code}`));
for (const host of ['A.Test.', 'a\\.b.test', 'a\\065.test', 'bücher.test', 'onion', 'a b', 'a\\300', 'a\\', '.a', 'a..']) {
  asked.length = 0;
  console.log(host, await ask('resolve4', host), asked);
}

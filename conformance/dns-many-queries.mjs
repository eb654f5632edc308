// Queries share one socket, so 100 at once fit in 64 descriptors, and a dead server is not asked first again.
import { execFileSync } from 'node:child_process';
import { Resolver } from 'node:dns/promises';
import { startServer } from './fixtures/dns-server.mjs';
if (process.argv[2]) {
  const server = await startServer((host) => ({ records: [[10, 0, 0, Number.parseInt(host, 10)]] }));
  const resolver = new Resolver();
  resolver.setServers([server]);
  const isAnswered = async (_, last) => `${await resolver.resolve4(`${last}.test`)}` === `10.0.0.${last}`;
  console.log('answered:', (await Promise.all(Array.from({ length: 100 }, isAnswered))).filter(Boolean).length);

  const heard = new Set();
  const silent = await startServer((host) => void heard.add(host));
  const fallingBack = new Resolver({ timeout: 1000 });
  fallingBack.setServers([silent, server]);
  console.log(await fallingBack.resolve4('1.test'), await fallingBack.resolve4('2.test'), heard);
} else {
  const args = ['-c', 'ulimit -n 64; exec "$0" "$1" child', process.execPath, import.meta.filename];
  process.stdout.write(execFileSync('sh', args));
}

// A Unix socket's file exists while the server listens, at a path with spaces and accents too.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
const folder = fs.mkdtempSync(`${os.tmpdir()}/coil-`);
for (const path of [`${folder}/a café.sock`, `\0${folder}`]) {
  const server = net.createServer((peer) => peer.pipe(peer)).listen(path);
  await once(server, 'listening');
  const [taken] = await once(net.createServer().listen(path), 'error');
  const client = net.connect(path).end('écho');
  console.log(server.address() === path, taken.code, fs.readdirSync(folder), (await client.setEncoding('utf8').toArray()).join(''));
  await once(server.close(), 'close');
}
console.log(fs.readdirSync(folder));
fs.rmdirSync(folder);

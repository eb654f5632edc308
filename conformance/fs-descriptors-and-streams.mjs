// Reading and writing at positions, through handles, and as streams.
import fs from 'node:fs';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { pipeline } from 'node:stream/promises';

const folder = fs.mkdtempDisposableSync(`${tmpdir()}/coil-`);
const file = `${folder.path}/data`;

const fd = fs.openSync(file, 'w+', 0o600);
console.log(fs.writevSync(fd, [Buffer.from('hello '), Buffer.from('world')]), fs.writeSync(fd, 'J', 0));
const parts = [Buffer.alloc(2), Buffer.alloc(20)];
console.log(fs.readvSync(fd, parts, 0), `${parts[0]}`, (fs.fstatSync(fd).mode & 0o777).toString(8));
fs.closeSync(fd);
fs.fstat(fd, (error) => console.log(error.code, error.syscall));
await fs.promises.readFile(file);

const handle = await fs.promises.open(file, 'a+');
await handle.writeFile(['!', Buffer.from('\nnext')]);
const { bytesRead, buffer } = await handle.read({ buffer: Buffer.alloc(5), position: 6n });
console.log(bytesRead, `${buffer}`, (await handle.stat({ bigint: true })).size);
for await (const line of handle.readLines({ start: 0 })) console.log(line);
await handle.close();
await handle.stat().catch((error) => console.log(error.code, handle.fd));

const output = fs.createWriteStream(`${file}2`);
for (const event of ['open', 'ready', 'finish', 'close']) output.on(event, () => console.log(event));
await pipeline(fs.createReadStream(file, { start: 1, end: 9, highWaterMark: 4 }), output);
console.log(fs.readFileSync(`${file}2`, 'utf8'), output.bytesWritten);
console.log((await once(fs.createReadStream(folder.path).resume(), 'error'))[0].code);
await fs.promises.writeFile('/dev/full', 'x').catch((error) => console.log(error.code, error.syscall));
await fs.promises.readFile(file, { signal: AbortSignal.abort() }).catch((error) => console.log(error.name));
folder.remove();

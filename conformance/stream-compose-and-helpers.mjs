// Streams compose with generators, map in order while working at once, and pair up.
import { compose, Duplex, duplexPair, Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setImmediate as turn } from 'node:timers/promises';
const doubled = compose(async function* (words) { for await (const word of words) yield word + word; }, Duplex.from(async function* (words) { for await (const word of words) yield `${word},`; }));
console.log(await text(Readable.from(['a', 'b']).pipe(doubled)));
let running = 0;
let most = 0;
const slowSquare = async (n) => {
  most = Math.max(most, ++running);
  for (let left = 6 - n; left > 0; left--) await turn();
  running--;
  return n * n;
};
console.log(await Readable.from([1, 2, 3, 4, 5]).map(slowSquare, { concurrency: 3 }).filter((n) => n !== 9).drop(1).take(2).toArray(), most);
console.log(await Readable.from([[1, 2], [3]]).flatMap((list) => list).reduce((sum, n) => sum + n));
const [client, server] = duplexPair();
client.end('{"depth":3}');
console.log(await json(server));
console.log(await pipeline(['x', 'y'], async (letters) => (await Array.fromAsync(letters)).join('+')));
const stop = new AbortController();
const idle = new Readable({ read: () => stop.abort() });
await pipeline(idle, async (source) => Array.fromAsync(source), { signal: stop.signal }).catch((e) => console.log(e.code, idle.destroyed));
await Readable.from([]).reduce(() => {}).catch((e) => console.log(e.code));

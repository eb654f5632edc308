// The iterator helpers of Readable, `Readable.from`, the consumers, and `duplexPair`.
import { duplexPair, Readable } from 'node:stream';
import { arrayBuffer, blob, buffer, json, text } from 'node:stream/consumers';
import { inspect } from 'node:util';

const turn = () => new Promise(setImmediate);
const numbers = () => Readable.from([1, 2, 3, 4, 5]);
const fail = () => Promise.reject(new Error('mine'));

async function show(label, action) {
  const result = await Promise.try(action).then((value) => (value instanceof Readable ? value.toArray() : value)).then(inspect, (error) => `!${error.code ?? error.name} ${error.message}`);
  console.log(`${label}: ${result}`);
}

await show('chain', () => numbers().filter(async (n) => n % 2).map((n) => n * 10).flatMap((n) => [n, n + 1]).drop(1).take(3));
await show('flatMap of streams', () => numbers().take(2).flatMap((n) => numbers().take(n)));
await show('questions', () => Promise.all([numbers().some((n) => n > 4), numbers().every((n) => n > 1), numbers().find((n) => n > 2), numbers().find(() => false)]));
await show('reduce', () => Promise.all([numbers().reduce((a, b) => a + b), numbers().reduce((a, b) => `${a}${b}`, undefined)]));
await show('reduce of nothing', () => Readable.from([]).reduce((a) => a));
await show('concurrency keeps the order', async () => {
  let [running, most] = [0, 0];
  const slowly = async (n) => {
    most = Math.max(most, ++running);
    for (let waits = 6 - n; waits > 0; waits--) await turn();
    running--;
    return n;
  };
  return [await numbers().map(slowly, { concurrency: 3 }).toArray(), most];
});
await show('a failure destroys the source', async () => {
  const source = numbers();
  await source.forEach(fail).catch(turn);
  return source.destroyed;
});
await show('map fails', () => numbers().map(fail));
await show('aborted before', () => numbers().toArray({ signal: AbortSignal.abort() }));
await show('aborted during', () => {
  const controller = new AbortController();
  return numbers().map((n) => (n === 2 ? controller.abort() : n), { signal: controller.signal });
});
await show('bad concurrency', () => numbers().map(String, { concurrency: 0 }));
await show('bad count', () => numbers().take(-1));
await show('bad function', () => numbers().filter(1));

await show('from text', () => Readable.from('whole'));
await show('from promises', () => Readable.from([Promise.resolve(1), 2]));
await show('from null', () => Readable.from([1, null]));
await show('from a number', () => Readable.from(1));
await show('from closes its iterator', async () => {
  const steps = [];
  const source = Readable.from((function* () { try { for (;;) yield 1; } catch (error) { steps.push(error.message); } finally { steps.push('closed'); } })());
  source.once('data', () => source.destroy(new Error('enough')));
  await new Promise((resolve) => source.on('error', resolve));
  return steps;
});

const split = () => Readable.from([Buffer.from('["\xc3', 'latin1'), Uint8Array.of(0xa9), '"]']);
await show('consumers', async () => [await text(split()), await json(split()), await buffer(split()), (await arrayBuffer(split())).byteLength, (await blob(split())).size]);
await show('text cut short', () => text(Readable.from([Buffer.of(0xe2, 0x82)])));
await show('text of a web stream', () => text(ReadableStream.from(['a', 'b'])));
await show('text of objects', () => text(numbers()).catch((error) => error.code));

await show('duplexPair', async () => {
  const [client, server] = duplexPair();
  server.on('data', (chunk) => server.write(`${chunk}`.toUpperCase())).on('end', () => server.end('!'));
  client.write('a');
  client.end('b');
  return text(client);
});

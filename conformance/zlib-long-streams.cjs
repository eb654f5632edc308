// Streams of several megabytes, whose writes are answered while the pool still works on them.
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const zlib = require('node:zlib');

let seed = 1;
const noise = Buffer.alloc(1 << 16).map(() => {
  seed = (seed * 48271) % 0x7fffffff;
  return seed >> 8;
});
const chunk = (n) => Buffer.concat([Buffer.from(`chunk ${n}`), noise.subarray(n % 3 === 0 ? 60000 : n)]);
const write = (stream, data) => new Promise((resolve) => stream.write(data, resolve));

async function started(create) {
  const run = { stream: create({ level: 1 }), input: [], output: [] };
  run.collect = (data) => run.output.push(data);
  run.stream.on('data', run.collect);
  run.feed = async (count, pause) => {
    for (let i = 0; i < count; i++) {
      run.input.push(chunk(run.input.length));
      await write(run.stream, run.input.at(-1));
      if (pause) await sleep(pause);
    }
  };
  run.matches = (inflate) =>
    inflate(Buffer.concat(run.output), { finishFlush: zlib.constants.Z_SYNC_FLUSH }).equals(Buffer.concat(run.input));
  await run.feed(60);
  return run;
}

(async () => {
  const gzip = await started(zlib.createGzip);
  console.log('counted', gzip.stream.bytesWritten === Buffer.concat(gzip.input).length);
  await new Promise((resolve) => gzip.stream.flush(resolve));
  console.log('flushed', gzip.matches(zlib.gunzipSync));
  await gzip.feed(4, 10);
  await new Promise((resolve) => gzip.stream.params(0, 0, resolve));
  await gzip.feed(20);
  await once(gzip.stream.end(), 'end');
  console.log('ended', zlib.gunzipSync(Buffer.concat(gzip.output)).equals(Buffer.concat(gzip.input)));

  const stalled = await started(zlib.createDeflateRaw);
  stalled.stream.pause();
  const before = stalled.input.length;
  const feeding = stalled.feed(40);
  await sleep(100);
  console.log('held back', stalled.input.length - before < 10);
  stalled.stream.resume();
  await feeding;
  await once(stalled.stream.end(), 'end');
  console.log('resumed', stalled.matches(zlib.inflateRawSync));

  const { stream } = await started(zlib.createDeflate);
  const answered = write(stream, noise);
  await Promise.all([once(stream.destroy(), 'close'), answered]);
  console.log('destroyed');
})();

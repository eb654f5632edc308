// Queuing strategies, text and compression streams, iteration, and the errors of misused web streams.
import { inspect } from 'node:util';
import zlib from 'node:zlib';

async function show(label, action) {
  console.log(`${label}: ${await Promise.try(action).then((value) => inspect(value, { breakLength: Infinity }), (error) => `!${error.name} ${error.code ?? error.message}`)}`);
}
const through = (chunks, ...stages) => Array.fromAsync(stages.reduce((stream, stage) => stream.pipeThrough(stage), ReadableStream.from(chunks)));
const bytes = (hex) => Uint8Array.from(Buffer.from(hex, 'hex'));

for (const Strategy of [ByteLengthQueuingStrategy, CountQueuingStrategy]) {
  await show(Strategy.name, () => {
    const strategy = new Strategy({ highWaterMark: '8' });
    const room = [];
    new ReadableStream({ start: (controller) => [3, 6].forEach((size) => room.push(controller.enqueue(new Uint8Array(size)) ?? controller.desiredSize)) }, strategy);
    return [strategy, strategy.size.name, room];
  });
  await show('without a mark', () => new Strategy({}));
  await show('without options', () => new Strategy());
}
await show('a negative mark', () => new WritableStream({}, { highWaterMark: -1 }));
await show('a size that is not a number', () => new WritableStream({}, { size: () => NaN }).getWriter().write(1));
await show('a size for bytes', () => new ReadableStream({ type: 'bytes' }, { size: () => 1 }));

await show('decode', () => through(['efbbbf61e2', '82', 'ac', 'f0'].map(bytes), new TextDecoderStream()));
await show('decode UTF-16', () => through(['61', '003dd8', '00de'].map(bytes), new TextDecoderStream('utf-16le')));
await show('decode strictly', () => through([bytes('e2')], new TextDecoderStream('utf-8', { fatal: true })));
await show('encode', () => through(['a\ud83d', '\ude00', '', 7, '\ud83d'], new TextEncoderStream()));
for (const [format, inflate] of [['gzip', 'gunzipSync'], ['deflate', 'inflateSync'], ['deflate-raw', 'inflateRawSync'], ['brotli', 'brotliDecompressSync']]) {
  await show(format, async () => {
    const packed = Buffer.concat(await through([bytes('6162'), bytes('63')], new CompressionStream(format)));
    const unpacked = await through([packed.subarray(0, 2), packed.subarray(2)], new DecompressionStream(format), new TextDecoderStream());
    return [`${zlib[inflate](packed)}`, unpacked.join('')];
  });
}
await show('an unknown format', () => new CompressionStream('zip'));
await show('cut short', () => through([zlib.gzipSync('abc').subarray(0, 12)], new DecompressionStream('gzip')));

for (const preventCancel of [false, true]) {
  await show(`leaving a loop, preventCancel ${preventCancel}`, async () => {
    let cancelled = false;
    const stream = new ReadableStream({ pull: (controller) => controller.enqueue(1), cancel: () => { cancelled = true; } });
    for await (const _ of stream.values({ preventCancel })) break;
    return [cancelled, stream.locked];
  });
}
await show('from passes a cancel on', async () => {
  const calls = [];
  await ReadableStream.from({ [Symbol.asyncIterator]: () => ({ next() {}, return: async (why) => (calls.push(why), {}) }) }).cancel('why');
  return calls;
});
await show('from a number', () => ReadableStream.from(1));

const locked = new ReadableStream();
locked.getReader();
for (const method of ['getReader', 'cancel', 'tee', 'values']) await show(`locked ${method}`, () => locked[method]());
await show('byob of values', () => new ReadableStream().getReader({ mode: 'byob' }));
const byob = () => new ReadableStream({ type: 'bytes' }).getReader({ mode: 'byob' });
await show('an empty view', () => byob().read(new Uint8Array(0)));
await show('a minimum past the view', () => byob().read(new Uint8Array(1), { min: 2 }));
await show('a read takes the buffer', () => {
  const view = new Uint8Array(1);
  byob().read(view);
  return view.buffer.detached;
});
await show('the wrong receiver', () => ReadableStream.prototype.getReader.call({}));
await show('a controller by hand', () => new ReadableStreamDefaultController());
await show('inspected', () => [new ReadableStream(), new WritableStream(), new TransformStream()]);

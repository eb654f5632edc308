// Every format survives calls and streams, with dictionaries, flushes and a reader that takes its time.
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
const text = Buffer.from('gannet and guillemot; '.repeat(4000));
const dictionary = Buffer.from('guillemot gannet');
const quick = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 3 } };
for (const [pack, unpack, options] of [
  ['Gzip', 'Unzip', { level: 1 }],
  ['Deflate', 'Inflate', { dictionary }],
  ['DeflateRaw', 'InflateRaw', { dictionary, windowBits: 9 }],
  ['BrotliCompress', 'BrotliDecompress', quick],
  ['ZstdCompress', 'ZstdDecompress', { dictionary }],
]) {
  const call = (name) => name[0].toLowerCase() + name.slice(1);
  const reading = options === quick ? {} : options;
  const packed = await promisify(zlib[call(pack)])(text, options);
  const streamed = Readable.from([text.subarray(0, 5), text.subarray(5)]).pipe(new zlib[pack](options)).pipe(new zlib[unpack](reading));
  console.log(pack, packed.length < text.length / 10, zlib[`${call(unpack)}Sync`](packed, reading).equals(text), (await buffer(streamed)).equals(text));
}
const gzip = zlib.createGzip();
gzip.write('first half');
await new Promise((done) => gzip.flush(done));
console.log(`${zlib.gunzipSync(gzip.read(), { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`);
const unread = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(4 << 20)));
await once(unread, 'readable');
await new Promise((done) => setTimeout(done, 30));
console.log('held back:', unread.readableLength <= unread.readableHighWaterMark);
unread.destroy();
console.log(zlib.crc32('hello'), zlib.crc32('lo', zlib.crc32('hel')), zlib.deflateSync('abc', { info: true }).engine.bytesWritten);
for (const action of [
  () => zlib.inflateSync(zlib.deflateSync(text, { dictionary })),
  () => zlib.brotliDecompressSync(Buffer.from('not brotli')),
  () => zlib.zstdDecompressSync(Buffer.from('not zstd')),
  () => zlib.gzipSync(text, { level: 10 }),
]) {
  try { action(); } catch (e) { console.log(e.code, e.errno, e.message); }
}

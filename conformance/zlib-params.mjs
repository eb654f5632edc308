// params() changes the level and the strategy, and the parameters of Brotli take effect.
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';

const { constants } = zlib;
const text = 'a'.repeat(8000);

/** Compresses the text after each change of parameters, and says how well that went. */
async function compress(options, ...changes) {
  const deflate = zlib.createDeflate(options);
  const chunks = [];
  deflate.on('data', (chunk) => chunks.push(chunk));
  const sizes = [];
  for (const [level, strategy] of changes) {
    await new Promise((done) => deflate.params(level, strategy, done));
    const before = Buffer.concat(chunks).length;
    deflate.write(text);
    await new Promise((done) => deflate.flush(constants.Z_SYNC_FLUSH, done));
    const size = Buffer.concat(chunks).length - before;
    // Huffman coding alone needs a bit for each byte.
    sizes.push(size > 8000 ? 'stored' : size > 1000 ? 'coded' : 'matched');
  }
  await new Promise((done) => deflate.on('end', done).end());
  console.log(sizes, `${zlib.inflateSync(Buffer.concat(chunks))}` === text.repeat(changes.length));
}

const { Z_HUFFMAN_ONLY, Z_DEFAULT_STRATEGY, Z_RLE } = constants;
await compress({}, [6, Z_HUFFMAN_ONLY], [6, Z_DEFAULT_STRATEGY]);
await compress({ strategy: Z_HUFFMAN_ONLY }, [9, Z_HUFFMAN_ONLY], [1, Z_RLE]);
await compress({ chunkSize: 64 }, [0, Z_DEFAULT_STRATEGY], [9, Z_HUFFMAN_ONLY]);

const kept = zlib.createDeflateRaw();
await new Promise((done) => kept.params(6, Z_HUFFMAN_ONLY, done));
kept.reset();
console.log('after reset', (await buffer(kept.end(text))).length > 1000);

const prose = Array.from({ length: 500 }, (_, index) => `${(index * index) % 97} words `).join('');
const brotli = (params) => zlib.brotliCompressSync(prose, { params: { [constants.BROTLI_PARAM_QUALITY]: 5, ...params } });
const tuned = brotli({ [constants.BROTLI_PARAM_NPOSTFIX]: 1, [constants.BROTLI_PARAM_NDIRECT]: 12 });
console.log('distance codes', tuned.equals(brotli()), `${zlib.brotliDecompressSync(tuned)}` === prose);
for (const number of [constants.BROTLI_DECODER_PARAM_DISABLE_RING_BUFFER_REALLOCATION, 5]) {
  try {
    console.log(`${zlib.brotliDecompressSync(tuned, { params: { [number]: 1 } })}` === prose);
  } catch (error) {
    console.log(error.code);
  }
}

const padded = Buffer.concat([zlib.deflateSync(text), Buffer.from('junk')]);
for (const rejectGarbageAfterEnd of [false, true]) {
  const error = await new Promise((done) => zlib.inflate(padded, { rejectGarbageAfterEnd }, done));
  console.log({ rejectGarbageAfterEnd }, error?.code);
}

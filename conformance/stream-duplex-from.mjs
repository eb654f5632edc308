// Each kind of value that `Duplex.from` takes: which sides the duplex has, and what passes through them.
import { Duplex, PassThrough, Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';

let written;
const sink = () => new Writable({ write: (chunk, _, done) => done(void written.push(`${chunk}`)) });
const webSink = () => new WritableStream({ write: (chunk) => void written.push(`${Buffer.from(chunk)}`) });
const webSource = () => ReadableStream.from([Buffer.from('web')]);

for (const [label, make] of Object.entries({
  duplex: () => new PassThrough(),
  readable: () => Readable.from(['a', 'b']),
  writable: sink,
  'web readable': webSource,
  'web writable': webSink,
  'web pair': () => new TransformStream(),
  pair: () => ({ readable: Readable.from(['a']), writable: sink() }),
  'mixed pair': () => ({ readable: webSource(), writable: sink() }),
  'half a pair': () => ({ readable: ['a', 'b'] }),
  generator: () => async function* (input) { for await (const chunk of input) yield `<${chunk}>`; },
  'async function': () => async (input) => { for await (const chunk of input) written.push(`${chunk}`); },
  'function without a result': () => () => {},
  text: () => 'whole',
  blob: () => new Blob(['blob']),
  promise: () => Promise.resolve('later'),
  rejection: () => Promise.reject(new Error('mine')),
  number: () => 1,
  nothing: () => null,
})) {
  written = [];
  try {
    const body = make();
    const duplex = Duplex.from(body);
    const { readable, writable } = duplex;
    const [output] = await Promise.all([readable && duplex.toArray(), writable && finished(duplex.end('in'), { readable: false })]);
    console.log(`${label}:`, { same: duplex === body, output: output && output.map((chunk) => `${Buffer.from(chunk)}`), written: writable && written });
  } catch (error) {
    console.log(`${label}:`, error.code ?? error.message);
  }
}

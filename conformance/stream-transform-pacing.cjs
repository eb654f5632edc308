// When a Transform takes its next write: at once, a tick later, or when somebody reads.
const { Transform } = require('node:stream');

const turn = () => new Promise(setImmediate);

async function pace(label, options, step, drive) {
  const events = [];
  const stream = new Transform({
    objectMode: true,
    highWaterMark: 2,
    ...options,
    transform(chunk, _, done) {
      events.push(`in:${chunk}`);
      step.call(this, chunk, done);
    },
  });
  for (const event of ['drain', 'finish', 'end', 'close']) stream.on(event, () => events.push(event));
  stream.on('error', (error) => events.push(`error:${error.code ?? error.message}`));
  const write = (...chunks) => chunks.forEach((chunk) => stream.write(chunk, (error) => events.push(`${error ? 'failed' : 'ack'}:${chunk}`)));
  for (const action of drive) {
    action(stream, write, events);
    await turn();
    events.push('|');
  }
  console.log(`${label}: ${events.join(' ')}`);
}

const copy = (chunk, done) => done(null, chunk);
const writeFour = (_, write) => write(1, 2, 3, 4);
const readOne = (stream, _, events) => events.push(`out:${stream.read()}`);
const readAll = (stream, _, events) => stream.on('data', (chunk) => events.push(`out:${chunk}`));
const end = (stream) => stream.end();

(async () => {
  await pace('a full output holds the write', {}, copy, [writeFour, readOne, readOne, readAll, end]);
  await pace('answered later', {}, (chunk, done) => process.nextTick(done, null, chunk), [writeFour, readOne, readAll]);
  await pace('a mark of 0', { highWaterMark: 0 }, copy, [writeFour, readOne, readOne]);
  await pace('no output is never held', {}, (_, done) => done(), [(stream) => [7, 8].map((n) => stream.push(n)), writeFour]);
  await pace('falsy results are output', { highWaterMark: 9 }, (chunk, done) => done(null, [0, false, null, undefined][chunk - 1]), [writeFour, readAll]);
  await pace('after end nothing is held', {}, (chunk, done) => process.nextTick(done, null, chunk), [(stream, write) => { write(1, 2, 3, 4); stream.end(); }, readAll]);
  await pace('several outputs', {}, function (chunk, done) { this.push(chunk); this.push(-chunk); done(null, 0); }, [writeFour, readOne, readOne, readOne]);
  await pace('ends its own output', {}, function (chunk, done) { if (chunk === 2) this.push(null); done(); }, [readAll, writeFour, end]);
  await pace('output after its own end', {}, function (chunk, done) { this.push(null); done(null, chunk); }, [writeFour]);
  await pace('fails', {}, (chunk, done) => done(chunk === 2 ? new Error('bad') : null, chunk), [readAll, writeFour]);
  await pace('answers twice', {}, (_, done) => { done(); done(); }, [writeFour]);
  await pace('destroyed while held', {}, copy, [writeFour, (stream) => stream.destroy(), readOne]);
  await pace('flush', { flush: (done) => done(null, 'last') }, copy, [readAll, (_, write) => write(1), end]);
  await pace('flush fails', { flush: (done) => done(new Error('bad')) }, copy, [readAll, end]);
  await pace('own final and flush', { final: (done) => done(), flush: (done) => done(null, 'last') }, copy, [readAll, end]);
})();

// The push-only streams of early Node: piping from one, wrapping one, and waiting for one.
const { finished, Readable, Stream } = require('node:stream');

const turn = () => new Promise(setImmediate);
let events = [];

function legacy(name, flags, methods) {
  const stream = Object.assign(new Stream(), flags);
  for (const method of methods) {
    stream[method] = (...args) => events.push(`${name}.${method}(${args})`) && args[0] !== 'full';
  }
  return stream;
}

async function play(label, drive) {
  events = [];
  const source = legacy('source', { readable: true }, ['pause', 'resume', 'rewind']);
  const sink = legacy('sink', { writable: true }, ['write', 'end', 'destroy']);
  try {
    await drive(source, sink);
  } catch (error) {
    events.push(`threw ${error.message}`);
  }
  await turn();
  console.log(`${label}: ${events.join(' ')}; listening for [${source.eventNames()}] [${sink.eventNames()}]`);
}

const emit = (stream, ...list) => list.forEach((event) => stream.emit(...[event].flat()));
const report = (error) => events.push(`finished ${error?.code ?? error?.message}`);

(async () => {
  await play('backpressure', (source, sink) => { emit(source.pipe(sink) && source, ['data', 'a'], ['data', 'full']); emit(sink, 'drain'); });
  await play('end, once', (source, sink) => emit(source.pipe(sink) && source, 'end', 'close', ['data', 'late']));
  await play('close', (source, sink) => emit(source.pipe(sink) && source, 'close'));
  await play('left open', (source, sink) => emit(source.pipe(sink, { end: false }) && source, 'end'));
  await play('not writable', (source, sink) => { source.pipe(sink).writable = false; emit(source, ['data', 'a']); emit(sink, 'close'); });
  await play('unheard error', (source, sink) => emit(source.pipe(sink), ['error', new Error('sink')]));
  await play('heard error', (source, sink) => { source.on('error', report).pipe(sink); emit(source, ['error', new Error('source')], ['data', 'a']); });
  await play('wrapped', async (source) => {
    const readable = new Readable({ highWaterMark: 2, encoding: 'utf8' }).wrap(source);
    emit(source, ['data', 'a'], ['data', 'bc']);
    readable.rewind(3);
    events.push(readable.read());
    emit(source, ['data', 'd'], 'end');
    events.push(await readable.toArray());
  });
  await play('wrapped, fails', (source) => emit(Readable.wrap(source).on('error', report) && source, ['error', new Error('source')]));
  await play('finished by end', (source) => emit(finished(source, report) && source, 'end'));
  await play('finished by close', (source) => emit(finished(source, report) && source, 'close'));
  await play('finished, writable', (_, sink) => { const stop = finished(sink, report); sink.writable = false; emit(sink, 'end'); stop(); });
})();

// What `read`, `push` and `unshift` return, when the source is asked, and when 'readable' and 'end' come.
const { Readable } = require('node:stream');
const { inspect } = require('node:util');

const turn = () => new Promise(setImmediate);

/** Each step is `[method, ...args]`, or `'wait'`. `answers` are what `_read` pushes at once, in turn. */
async function play(label, { answers = [], listen = [], ...options }, ...steps) {
  const events = [];
  const show = (value) => (Buffer.isBuffer(value) ? `<${value}>` : inspect(value));
  const stream = new Readable({
    highWaterMark: 4,
    ...options,
    read(size) {
      events.push(`_read(${size})`);
      if (answers.length > 0) this.push(answers.shift());
    },
  });
  stream.on('error', (error) => events.push(error.code));
  for (const event of ['end', ...listen]) stream.on(event, (...args) => events.push([event, ...args.map(show)].join(':')));
  for (const step of [...steps, 'wait']) {
    if (step === 'wait') {
      await turn();
      events.push('|');
      continue;
    }
    const [method, ...args] = step;
    try {
      const result = stream[method](...args);
      events.push(`${method}(${args.map(show)})${result === stream ? '' : `=${show(result)}`}`);
    } catch (error) {
      events.push(error.code);
    }
  }
  console.log(`${label}: ${events.join(' ')}`);
}

(async () => {
  await play('sizes', {}, ['push', 'ab'], ['push', 'cde'], ['read', 1], ['read', 3], ['read', 2], ['read', -1], ['read']);
  await play('odd sizes', {}, ['push', 'abcdefg'], ['read', 1.9], ['read', '2'], ['read', '0'], ['read', NaN], ['read', 2 ** 30 + 1]);
  await play('a large read raises the mark', {}, ['read', 9], ['push', 'abcdefgh'], 'wait', ['push', 'i'], ['read', 9]);
  await play('objects', { objectMode: true }, ['push', 0], ['push', undefined], ['push', ''], ['read', 3], ['read'], ['read', 1], ['read']);
  await play('an answer at once is part of the read', { answers: ['ab', 'cd', 'ef', 'gh'] }, ['read'], 'wait', ['read']);
  await play('an empty answer stops the top-up', { answers: ['a', '', 'b'] }, ['read', 0], 'wait', ['read']);
  await play('one request at a time', {}, ['read'], ['read'], ['read', 0], ['push', ''], ['read']);
  await play('a mark of 0', { highWaterMark: 0, answers: ['a', 'b'] }, ['read', 0], 'wait', ['read', 0], ['read'], 'wait', ['resume']);
  await play('an exact read does not meet the end', {}, ['push', 'ab'], ['push', null], ['read', 2], 'wait', ['read', 0]);
  await play('a short read at the end', {}, ['push', 'ab'], ['read', 3], ['push', null], ['read', 3]);
  await play('readable fires once', { listen: ['readable'] }, 'wait', ['push', 'a'], ['push', 'b'], 'wait', ['read'], ['push', 'c'], 'wait', ['push', null], ['read']);
  await play('flowing passes chunks on at once', { listen: ['data'] }, ['push', 'a'], ['push', 'b'], 'wait', ['push', 'c'], ['pause'], ['push', 'd'], 'wait', ['resume']);
  await play('readable outranks data', { listen: ['data', 'readable'] }, ['push', 'a'], 'wait', ['read'], ['removeAllListeners', 'readable'], ['push', 'b']);
  await play('unshift puts the end off', {}, ['push', 'ab'], ['push', null], ['read'], ['unshift', 'b'], 'wait', ['read']);
  await play('too late', { autoDestroy: false }, ['push', null], ['read'], 'wait', ['unshift', 'a']);
  await play('push after the end', {}, ['push', null], ['push', ''], ['push', 'a']);
  await play('not a chunk', {}, ['push', 7]);
  await play('views', {}, ['push', new Uint16Array([0x6261])], ['unshift', new DataView(Uint8Array.of(0x7a).buffer)], ['read']);
  await play('a split character', { encoding: 'utf8' }, ['push', 'e282', 'hex'], ['read'], ['push', 'ace2', 'hex'], ['read'], ['push', null], ['read']);
  await play('text that is put back', { encoding: 'hex' }, ['push', 'b'], ['unshift', 'a'], ['unshift', '7a', 'hex'], ['read']);
  await play('bytes that are put back', { encoding: 'utf8' }, ['unshift', Buffer.from('ab')], ['read'], ['unshift', Buffer.from('cd')], ['read', 1]);
  await play('a late encoding', {}, ['push', 'c3', 'hex'], ['push', 'a9', 'hex'], ['setEncoding', 'utf8'], ['read', 1]);
  await play('destroyed', { listen: ['data'] }, ['push', 'a'], ['destroy'], ['push', 'b'], 'wait', ['read']);

  // Packages set these flags, each by itself.
  const stream = new Readable({ read: () => console.log('asked', state.reading, state.sync) });
  const state = stream._readableState;
  for (const [flag, value] of [['reading', true], ['sync', false], ['reading', false], ['reading', false]]) {
    state[flag] = value;
    console.log(flag, value, state.reading, state.sync, stream.read());
  }
  // Loggers serialise whole streams.
  console.log(JSON.parse(JSON.stringify(stream))._readableState.highWaterMark);
})();

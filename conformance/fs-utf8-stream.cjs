// `fs.Utf8Stream`: buffering, flushing, reopening, limits, partial writes and retries.
const { once } = require('node:events');
const fs = require('node:fs');
const { at, write } = require('./fixtures/project.cjs')({ 'old.log': 'old\n' });

const { Utf8Stream } = fs;
const contents = (name) => JSON.stringify(fs.readFileSync(at(name), 'utf8'));

async function open(name, options) {
  const stream = new Utf8Stream({ dest: at(name), ...options });
  await once(stream, 'ready');
  return stream;
}

async function finish(stream) {
  const events = [];
  for (const event of ['write', 'drain', 'finish']) stream.on(event, (...args) => events.push([event, ...args].join(' ')));
  const closed = once(stream, 'close');
  stream.end();
  await closed;
  return events.join(', ');
}

function attempt(label, action) {
  try {
    console.log(label, action());
  } catch (error) {
    console.log(label, error.code);
  }
}

(async () => {
  for (const sync of [false, true]) {
    console.log(`sync: ${sync}`);
    write('old.log', 'old\n');
    const plain = await open('old.log', { sync });
    console.log(plain.append, plain.contentMode, plain.minLength, plain.maxLength, plain.sync, plain.fsync, plain.file === at('old.log'));
    console.log(plain.write('é'), plain.write('€\n'), plain.writing, await finish(plain), contents('old.log'));
    attempt('after end', () => plain.write('x'));

    const buffered = await open('old.log', { sync, append: false, minLength: 8 });
    buffered.write('abc');
    console.log('held', contents('old.log'));
    await new Promise((resolve) => buffered.flush(resolve));
    console.log('flushed', contents('old.log'));
    buffered.write('def');
    buffered.flushSync();
    console.log('flushed at once', contents('old.log'));
    fs.renameSync(at('old.log'), at('rotated.log'));
    buffered.reopen();
    await once(buffered, 'ready');
    buffered.write('new');
    await finish(buffered);
    console.log('reopened', contents('rotated.log'), contents('old.log'));

    const capped = await open(`deep/${sync}/capped.log`, { sync, mkdir: true, minLength: 6, maxLength: 8, mode: 0o600 });
    capped.on('drop', (data) => console.log('dropped', data));
    for (const text of ['12345', 'too long', '6']) capped.write(text);
    await finish(capped);
    console.log(contents(`deep/${sync}/capped.log`), (fs.statSync(capped.file).mode & 0o777).toString(8));
  }

  const bytes = await open('bytes.log', { sync: true, contentMode: 'buffer' });
  attempt('text in buffer mode', () => bytes.write('text'));
  bytes.destroy();

  // A descriptor that is busy once, and then takes a few bytes at a time.
  let isBusy = true;
  const slow = {
    write(fd, data, ...rest) {
      const done = rest.at(-1);
      if (isBusy) process.nextTick(done, Object.assign(new Error('busy'), { code: 'EAGAIN' }));
      else fs.write(fd, Buffer.from(data).subarray(0, 3), done);
      isBusy = false;
    },
  };
  const retryEAGAIN = (error) => console.log('retry', error.code) ?? true;
  const patient = await open('slow.log', { fs: slow, retryEAGAIN });
  patient.write('aé€bcd');
  console.log(await finish(patient), contents('slow.log'));

  const missing = new Utf8Stream({ dest: at('no/such.log') });
  console.log((await once(missing, 'error'))[0].code);
  for (const options of [{}, { fd: 1, minLength: 20000 }, { fd: 1, contentMode: 'text' }, { fd: 1, sync: 1 }, { fd: 1, fs: { write: 1 } }]) {
    attempt(JSON.stringify(options), () => new Utf8Stream(options));
  }
})();

// `stream.destroy` stops a stream of any make, by the best means that it has.
const { EventEmitter, once } = require('node:events');
const http = require('node:http');
const { destroy, isDestroyed, PassThrough, Readable, Stream } = require('node:stream');

const turn = () => new Promise(setImmediate);
const nameOf = (error) => error?.code ?? error?.message;

async function observe(label, stream, error) {
  const events = [];
  stream.on('error', (emitted) => events.push(`error ${nameOf(emitted)}`)).on('close', () => events.push('close'));
  stream.note = (...words) => events.push(words.join(' '));
  destroy(stream, error);
  destroy(stream, new Error('again'));
  events.push('returned');
  process.nextTick(() => events.push('tick'));
  await turn();
  console.log(`${label}: ${events.join(', ')}; destroyed=${isDestroyed(stream)}`);
}

const legacy = (members) => Object.assign(new Stream(), members);
const recorder = (name) => function (...args) { this.note(name, args.length, nameOf(args[0])); };

(async () => {
  for (const nothing of [undefined, null]) console.log(destroy(nothing));
  await observe('open', new PassThrough());
  await observe('open, with an error', new PassThrough(), new Error('mine'));
  const spent = Readable.from([], { autoDestroy: false }).resume();
  await once(spent, 'end');
  await observe('ended', spent);
  await observe('destroy before close', legacy({ readable: true, destroy: recorder('destroy'), close: recorder('close') }));
  await observe('close alone', legacy({ readable: true, close: recorder('close') }), new Error('mine'));
  await observe('no means', legacy({}));
  await observe('no means, readable', legacy({ readable: true }));
  await observe('no means, with an error', legacy({}), new Error('mine'));
  await observe('like a request', legacy({ setHeader() {}, abort: recorder('abort'), destroy: recorder('destroy') }));
  await observe('not a stream', Object.assign(new EventEmitter(), { close: recorder('close') }));

  const server = http.createServer((request, response) => {
    if (request.url === '/refuse') {
      destroy(request.on('error', (error) => console.log('server request:', error.code)));
      response.end('answered all the same');
    } else {
      response.write('never ends');
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const get = (path) => http.get({ host: '127.0.0.1', port: server.address().port, path, agent: false });
  const [answer] = await once(get('/refuse'), 'response');
  console.log(`${await answer.toArray()}`);
  const request = get('/endless');
  const [response] = await once(request, 'response');
  destroy(response);
  console.log('client response:', request.aborted, (await once(response, 'error'))[0].code);
  server.close();
})();

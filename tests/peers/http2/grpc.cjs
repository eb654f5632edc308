// Either end of a gRPC service whose messages are plain text: `grpc.cjs serve|call PORT`.
// `grpc_peer.py` is the same in Python.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const grpc = require('@grpc/grpc-js');

const codec = { requestSerialize: Buffer.from, responseSerialize: Buffer.from, requestDeserialize: String, responseDeserialize: String };
const method = (name, requestStream, responseStream) => [name, { path: `/Words/${name}`, requestStream, responseStream, ...codec }];
const service = Object.fromEntries([
  method('Upper', false, false),
  method('Split', false, true),
  method('Join', true, false),
  method('Echo', true, true),
  method('Hang', false, true),
  method('Abandoned', false, false),
]);

function serve(address) {
  const server = new grpc.Server();
  let abandoned = 0;
  server.addService(service, {
    Upper: ({ request }, answer) =>
      request === 'bad' ? answer({ code: grpc.status.INVALID_ARGUMENT, details: 'no good' }) : answer(null, request.toUpperCase()),
    Split(call) {
      for (const word of call.request.split(' ')) call.write(word);
      call.end();
    },
    Join(call, answer) {
      const words = [];
      call.on('data', (word) => words.push(word)).on('end', () => answer(null, words.join(' ')));
    },
    Echo: (call) => call.on('data', (word) => call.write(word)).on('end', () => call.end()),
    Hang: (call) => call.once('cancelled', () => abandoned++).write('started'),
    Abandoned: (_call, answer) => answer(null, `${abandoned}`),
  });
  server.bindAsync(address, grpc.ServerCredentials.createInsecure(), assert.ifError);
}

async function call(address) {
  const Client = grpc.makeGenericClientConstructor(service, 'Words');
  const client = new Client(address, grpc.credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
  const ask = (name, text) => new Promise((resolve) => client[name](text, (error, reply) => resolve(error ?? reply)));

  assert.equal(await ask('Upper', 'héllo'), 'HÉLLO');
  assert.equal(await ask('Upper', 'a'.repeat(1e6)), 'A'.repeat(1e6));
  assert.equal((await ask('Upper', 'bad')).message, '3 INVALID_ARGUMENT: no good');
  const words = Array.from({ length: 200 }, (_, i) => `w${i}`);
  assert.deepEqual(await client.Split(words.join(' ')).toArray(), words);
  const joined = await new Promise((resolve) => {
    const upload = client.Join((error, reply) => resolve(error ?? reply));
    for (const word of words) upload.write(word);
    upload.end();
  });
  assert.equal(joined, words.join(' '));
  const echo = client.Echo();
  for (const word of words.slice(0, 5)) {
    echo.write(word);
    assert.deepEqual(await once(echo, 'data'), [word]);
  }
  assert.equal((await once(echo.end(), 'status'))[0].code, grpc.status.OK);

  const before = Number(await ask('Abandoned', 'how many'));
  const late = client.Hang('wait', { deadline: Date.now() + 1000 }).resume();
  assert.equal((await once(late, 'error'))[0].code, grpc.status.DEADLINE_EXCEEDED);
  const unwanted = client.Hang('wait');
  unwanted.once('data', () => unwanted.cancel());
  assert.equal((await once(unwanted, 'error'))[0].code, grpc.status.CANCELLED);
  // The server hears of both.
  while (Number(await ask('Abandoned', 'how many')) < before + 2);
  client.close();
  console.log('all passed');
}

({ serve, call })[process.argv[2]](`127.0.0.1:${process.argv[3]}`);

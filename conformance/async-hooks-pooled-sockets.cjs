// A socket that an agent reuses runs each request's callbacks in that request's context, and in its domain.
const { createHook, executionAsyncId, executionAsyncResource, AsyncResource } = require('node:async_hooks');
const domain = require('node:domain');
const http = require('node:http');

const users = new Map();
createHook({ init: (id) => users.set(id, users.get(executionAsyncId())) }).enable();
const as = (user, action) =>
  new AsyncResource('User').runInAsyncScope(() => {
    users.set(executionAsyncId(), user);
    if (user === 'carol') return action();
    Object.assign(domain.create(), { user }).run(action);
  });

const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const server = http.createServer((request, response) => {
  if (request.url === '/reset') return request.socket.destroy();
  response.write('a');
  setTimeout(() => response.end('b'), 5);
});

const get = (user, path) =>
  new Promise((done) =>
    as(user, () => {
      const note = (event) => console.log(user, event, users.get(executionAsyncId()), process.domain?.user);
      const finish = (event) => () => done(note(event));
      const request = http.get({ host: '127.0.0.1', port: server.address().port, path, agent });
      request.on('socket', () => note('socket')).on('error', finish('error'));
      request.on('response', (response) => {
        note('response');
        response.resume().on('end', finish('end'));
      });
    }),
  );

server.listen(0, '127.0.0.1', async () => {
  await Promise.all([get('alice', '/'), get('bob', '/'), get('carol', '/')]);
  await new Promise((resolve) => setTimeout(resolve, 10));
  await get('dave', '/reset');
  server.close();
});
process.on('exit', () => console.log(executionAsyncResource() === process));

// Which resource each I/O callback runs as, what triggered it, and that each resource ends.
const asyncHooks = require('node:async_hooks');
const { spawn } = require('node:child_process');
const crypto = require('node:crypto');
const dgram = require('node:dgram');
const dns = require('node:dns');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const zlib = require('node:zlib');

const seen = new Map();
const unended = new Set();
const lines = [];
asyncHooks
  .createHook({
    init(id, type, trigger) {
      // A tick stands for whatever caused it.
      seen.set(id, type === 'TickObject' ? seen.get(trigger) : { type, trigger: seen.get(trigger)?.type });
      if (/^(TCP|PIPE|UDP|PROCESS|HTTP|FSEVENT|SIGNAL|MESSAGEPORT|GETADDR|SHUTDOWN)/.test(type)) unended.add(id);
    },
    destroy: (id) => unended.delete(id),
  })
  .enable();

const current = () => seen.get(asyncHooks.executionAsyncId());
const note = (what) => lines.push(`${what}: ${current().type}`);
const noteCause = (what) => lines.push(`${what}: ${current().type} from ${current().trigger}`);
const then = (what, next) => () => {
  note(what);
  next();
};

const steps = [
  (next) => fs.stat('.', then('stat', next)),
  (next) => crypto.randomBytes(1, then('randomBytes', next)),
  (next) => crypto.pbkdf2('a', 'b', 1, 1, 'sha256', then('pbkdf2', next)),
  (next) => zlib.gzip('a', then('gzip', next)),
  (next) => dns.lookup('localhost', then('lookup', next)),
  (next) => spawn('true', { stdio: 'ignore' }).on('exit', then('child', next)),
  (next) => {
    fs.watch(__filename).close();
    const alive = setTimeout(() => {}, 10_000);
    process.once('SIGUSR2', then('signal', () => next(clearTimeout(alive))));
    process.kill(process.pid, 'SIGUSR2');
  },
  (next) => {
    const { port1, port2 } = new MessageChannel();
    port1.on('message', then('message', () => port1.close())).on('close', next);
    port2.postMessage(1);
  },
  (next) => {
    const socket = dgram.createSocket('udp4', then('datagram', () => socket.close(next)));
    socket.bind(0, '127.0.0.1', () => socket.send('a', socket.address().port, '127.0.0.1'));
  },
  (next) => {
    const server = net.createServer((socket) => {
      socket.once('data', () => {
        noteCause('data');
        socket.end();
        server.close(next);
      });
    });
    server.listen(0, '127.0.0.1', () => {
      note('listening');
      const client = net.connect(server.address().port, '127.0.0.1', () => {
        noteCause('connect');
        client.write('a');
      });
      client.resume();
    });
  },
  (next) => {
    const server = http.createServer((_, response) => {
      noteCause('request');
      lines.push(`its socket: ${asyncHooks.executionAsyncResource().socket === response.socket}`);
      response.end();
    });
    server.listen(0, '127.0.0.1', () => {
      const request = http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (response) => {
        note('response');
        lines.push(`its request: ${asyncHooks.executionAsyncResource().req === request}`);
        response.resume().on('end', () => server.close(next));
      });
    });
  },
];

const run = () => setImmediate(() => steps.shift()?.(run));
run();
process.on('exit', () => console.log(lines.join('\n'), '\nunended:', [...unended].map((id) => seen.get(id).type)));

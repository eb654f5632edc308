// Requests and responses that are copied from models and written past the socket's stream behave like
// those of subclasses on a socket whose `write` is wrapped: the same bytes, events and states.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

const handlers = {
  '/text': (_req, res) => res.setHeader('Content-Type', 'text/plain').end('café'),
  '/chunks': (_req, res) => res.writeHead(201, { A: ['1', '2'] }).end(Buffer.from('bytes')),
  '/large': (_req, res) => res.end('x'.repeat(1 << 23)),
  '/parts': (_req, res) => res.write('6869', 'hex', () => res.end('!')),
  '/watched': (req, res, log) => {
    for (const event of ['end', 'close']) req.on(event, () => log.push(`req ${event}`));
    res.end();
  },
  '/watched-late': (req, res, log) => res.end(() => req.on('close', () => log.push('req close'))),
  '/new-prototype': (req, res, log) => {
    Object.setPrototypeOf(req, Object.create(Object.getPrototypeOf(req)));
    req.toArray().then((chunks) => res.end(`${chunks.length} chunks`, () => log.push(req.headers)));
  },
  '/wrapped-head': (_req, res) => {
    const { writeHead } = res;
    res.writeHead = (...args) => writeHead.apply(res.setHeader('Late', 'yes'), args);
    res.end('body');
  },
};

async function observe(path, options, prepareSocket) {
  const log = [];
  let request;
  const server = http.createServer(options, (req, res) => {
    request = req;
    res.sendDate = false;
    for (const event of ['prefinish', 'finish', 'close']) res.on(event, () => log.push(`res ${event}`));
    handlers[path](req, res, log);
  });
  await once(server.on('connection', prepareSocket).listen(0, '127.0.0.1'), 'listening');
  const socket = net.connect(server.address().port, '127.0.0.1');
  socket.write(`GET ${path} HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n`);
  const wire = Buffer.concat(await socket.toArray());
  await once(server.close(), 'close');
  const { complete, readableEnded, destroyed, aborted } = request;
  return JSON.stringify([wire.toString('utf8', 0, 110), wire.length, log, complete, readableEnded, destroyed, aborted]);
}

const subclasses = { IncomingMessage: class extends http.IncomingMessage {}, ServerResponse: class extends http.ServerResponse {} };
function wrapWrite(socket) {
  socket.write = (...args) => net.Socket.prototype.write.apply(socket, args);
}
for (const path in handlers) {
  const short = await observe(path, {}, () => {});
  console.log(path, short, short === (await observe(path, subclasses, wrapWrite)));
}

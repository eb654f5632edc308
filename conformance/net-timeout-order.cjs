// A write starts a socket's timeout again, which puts it behind an equal timer that began in between.
const net = require('node:net');

const server = net.createServer((peer) => peer.resume()).listen(0, '127.0.0.1', async () => {
  for (const writes of [false, true]) {
    const socket = net.connect(server.address().port, '127.0.0.1');
    await new Promise((resolve) => socket.once('connect', resolve));
    const order = [];
    const waits = [
      new Promise((resolve) => socket.setTimeout(30, () => resolve(order.push('socket')))),
      new Promise((resolve) => setTimeout(() => resolve(order.push('timer')), 30)),
    ];
    if (writes) socket.write('x');
    await Promise.all(waits);
    console.log({ writes }, order);
    socket.destroy();
  }
  server.close();
});

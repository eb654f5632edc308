// Connections that another process has queued up. What one's listener schedules runs before the next is announced.
const { spawnSync } = require('node:child_process');
const net = require('node:net');

const COUNT = 40;
const CLIENT = `for (let i = 0; i < ${COUNT}; i++) {
  const socket = require('node:net').connect(process.argv[1], '127.0.0.1', () => socket.unref());
}`;

function burst(name, schedule, closesAt = COUNT) {
  return new Promise((resolve) => {
    let seen = 0;
    let overtaken = 0;
    const server = net.createServer((socket) => {
      const mine = ++seen;
      socket.unref().on('error', () => {});
      schedule(() => {
        if (seen !== mine) overtaken++;
      });
      if (seen !== closesAt) return;
      server.close();
      setTimeout(() => resolve(console.log(name, { seen, overtaken })), 10);
    });
    server.listen(0, '127.0.0.1', () => spawnSync(process.execPath, ['-e', CLIENT, server.address().port]));
  });
}

(async () => {
  await burst('tick', process.nextTick);
  await burst('immediate', setImmediate);
  await burst('closed early', queueMicrotask, 5);
})();

// A fork gets messages and a socket, and one that dies in the middle of a message only disconnects.
const { fork } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');

if (process.argv[2] === 'echo') {
  process.on('message', (message, socket) => (socket ? socket.end(`from the child: ${message}`) : process.send(message)));
} else if (process.argv[2] === 'cut') {
  require('node:fs').writeSync(process.channel.fd, '"whole"\n{"half":');
  process.exit(7);
} else {
  (async () => {
    const child = fork(__filename, ['echo']);
    child.send({ text: 'é\n'.repeat(100_000) });
    console.log((await once(child, 'message'))[0].text.length);

    const server = net.createServer({ pauseOnConnect: true }, (socket) => child.send('hello', socket));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    for await (const chunk of net.connect(server.address().port, '127.0.0.1')) console.log(`${chunk}`);
    await once(server.close(), 'close');
    child.disconnect();
    console.log(await once(child, 'exit'));
    child.send('late', (error) => console.log(error.code));

    const cut = fork(__filename, ['cut']).on('message', (message) => console.log(message));
    console.log(await once(cut, 'close'));
  })();
}

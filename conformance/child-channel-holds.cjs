// Each listener holds a child's channel open once, and a library may add holds or take them away.
const { fork } = require('node:child_process');

if (process.send) {
  const { channel } = process;
  process.on('message', (message) => {
    console.log('the child heard', message);
    channel.unrefCounted();
  });
  channel.unrefCounted();
  channel.refCounted();
  process.send('ready');
} else {
  const child = fork(__filename);
  child.on('message', () => setTimeout(() => child.send('last words'), 20));
  child.on('exit', (code) => console.log('it left while still listening, with', code));
}

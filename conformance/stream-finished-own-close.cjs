// A duplex that manages its own state, as an SSH channel does: at 'end' it clears `readable` and emits 'close' itself.
const { Duplex } = require('node:stream');
const { text } = require('node:stream/consumers');

const channel = new Duplex({ emitClose: false, read() {}, write: (_chunk, _encoding, done) => done() });
channel.on('end', () => {
  channel.readable = false;
  channel.emit('close');
});
channel.push('all of it');
channel.push(null);
text(channel).then(console.log, ({ code }) => console.log(code));

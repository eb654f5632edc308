// `events.once` takes an object that can add listeners and not remove them, as worker pools pass it.
const { once, EventEmitter } = require('node:events');

const emitter = new EventEmitter();
const wrapper = { on: (...args) => emitter.on(...args), once: (...args) => emitter.once(...args) };
once(wrapper, 'exit').then(console.log);
emitter.emit('exit', 1);

// A domain catches what its callbacks throw and what its emitters emit.
const domain = require('node:domain');
const { EventEmitter } = require('node:events');

const outer = domain.create().on('error', (error) => console.log('outer:', error.message, error.domainThrown));
const inner = domain.create().on('error', (error) => {
  console.log('inner:', error.message);
  throw new Error('passed on');
});

const emitter = outer.run(() => new EventEmitter());
emitter.emit('error', new Error('emitted'));
outer.intercept(() => console.log('not reached'))(new Error('intercepted'));
outer.run(() =>
  setTimeout(() => {
    console.log(process.domain === outer);
    inner.run(() => {
      throw new Error('thrown');
    });
  }),
);

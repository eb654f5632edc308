// Channels, their stores, and the order of a traced operation's events.
const { AsyncLocalStorage } = require('node:async_hooks');
const channels = require('node:diagnostics_channel');

const log = (message, name) => console.log(name, message);
channels.subscribe('plain', log);
channels.channel('plain').publish(1);
console.log(channels.unsubscribe('plain', log), channels.hasSubscribers('plain'));

const store = new AsyncLocalStorage();
const tracer = channels.tracingChannel('job');
tracer.subscribe({ start: log, end: log, asyncStart: log, asyncEnd: log, error: log });
tracer.start.bindStore(store, ({ id }) => `store ${id}`);
tracer.traceSync(() => store.getStore(), { id: 1 });
tracer.tracePromise(() => Promise.reject('no'), { id: 2 }).catch(() => {
  tracer.traceCallback(setImmediate, 0, { id: 3 }, undefined, () => console.log(store.getStore()), null, 'yes');
});

// The listeners of an `EventEmitterAsyncResource` run in the context where it was made.
const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const { EventEmitter, EventEmitterAsyncResource } = require('node:events');

const storage = new AsyncLocalStorage();
const emitters = storage.run('made', () => [new EventEmitter(), new EventEmitterAsyncResource({ name: 'Job' })]);
for (const emitter of emitters) {
  emitter.on('go', (value) => console.log(emitter.constructor.name, storage.getStore(), value));
  storage.run('emitted', () => console.log(emitter.emit('go', 1), emitter.emit('unheard'), storage.getStore()));
}
const { asyncResource, asyncId } = emitters[1];
console.log(asyncResource instanceof AsyncResource, asyncResource.eventEmitter === emitters[1], asyncId === asyncResource.asyncId());
console.log(new (class Named extends EventEmitterAsyncResource {})() instanceof EventEmitter);
try {
  new EventEmitterAsyncResource();
} catch (error) {
  console.log(error.code);
}

// EventTarget, AbortSignal, DOMException and the helpers of node:events.
const events = require('node:events');

process.on('uncaughtException', (error) => console.log('uncaught', error.message));

const target = new EventTarget();
const controller = new AbortController();
target.addEventListener('ping', () => console.log('once'), { once: true });
target.addEventListener('ping', () => console.log('until abort'), { signal: controller.signal });
target.addEventListener('ping', { handleEvent: (event) => event.detail && event.preventDefault() });
target.addEventListener('ping', (event) => event.detail ?? Promise.reject(new Error('from a listener')));
console.log(target.dispatchEvent(new CustomEvent('ping', { cancelable: true, detail: 1 })));

const combined = AbortSignal.any([AbortSignal.any([controller.signal]), AbortSignal.timeout(60_000)]);
controller.signal.onabort = (event) => {
  console.log('aborting', combined.aborted, event.isTrusted);
  event.stopImmediatePropagation();
};
events.addAbortListener(controller.signal, () => console.log('cannot be stopped'));
controller.abort();
const { reason } = new Proxy(combined, {});
console.log(reason instanceof DOMException, reason instanceof Error, reason.name, reason.code, reason.message);
console.log(target.dispatchEvent(new Event('ping')), events.getEventListeners(target, 'ping').length);

(async () => {
  const emitter = new events.EventEmitter();
  setImmediate(() => ['item', 'item', 'end', 'item'].forEach((name, index) => emitter.emit(name, index)));
  for await (const args of events.on(emitter, 'item', { close: ['end'] })) console.log(args);
  await events.once(emitter, 'never', { signal: AbortSignal.abort('why') }).catch(({ name, cause }) => console.log(name, cause));
  console.log(emitter.eventNames());

  const shared = require('node:util').transferableAbortController();
  const follower = structuredClone(shared.signal, { transfer: [shared.signal] });
  const keepAlive = setInterval(() => {}, 1000);
  shared.abort('from afar');
  await events.once(follower, 'abort');
  clearInterval(keepAlive);
  console.log(follower.reason);
})();

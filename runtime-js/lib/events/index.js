// `node:events`. The class itself is native.

import { EventEmitter, defaultMaxListeners, errorMonitor, setDefaultMaxListeners } from 'native:events';
import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';

const emitter = () => load('events/emitter.js');

function forwardToHelper(name) {
  EventEmitter[name] = { [name]: (...args) => load('events/helpers.js')[name](...args) }[name];
}

Object.assign(EventEmitter, {
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol: Symbol.for('nodejs.rejection'),
  errorMonitor,
});
[
  'addAbortListener',
  'once',
  'on',
  'getEventListeners',
  'getMaxListeners',
  'setMaxListeners',
  'listenerCount',
].forEach(forwardToHelper);
defineLazyExports(EventEmitter, 'events/async-resource.js', ['EventEmitterAsyncResource']);

Object.defineProperties(EventEmitter, {
  defaultMaxListeners: {
    enumerable: true,
    get: defaultMaxListeners,
    set(count) {
      load('internal/validators.js').validateNumber(count, 'defaultMaxListeners', 0);
      setDefaultMaxListeners(count);
    },
  },
  captureRejections: {
    enumerable: true,
    get: () => emitter().capturesByDefault,
    set: (value) => emitter().setCaptureByDefault(value),
  },
});

export default EventEmitter;

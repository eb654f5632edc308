// Piping from a stream that has no buffer, and can only be asked to pause.

import EventEmitter from '../events/index.js';
import { Subscriptions } from './subscriptions.js';

export function legacyPipe(source, destination, options) {
  const subscriptions = new Subscriptions();
  const detach = () => subscriptions.cancel();
  function relayUnhandled(error) {
    detach();
    if (EventEmitter.listenerCount(this, 'error') === 0) this.emit('error', error);
  }

  subscriptions.on(source, 'data', (chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  subscriptions.on(destination, 'drain', () => {
    if (source.readable) source.resume?.();
  });
  if (!destination._isStdio && options?.end !== false) {
    let concluded = false;
    const concludeWith = (method) => () => {
      if (concluded) return;
      concluded = true;
      destination[method]?.();
    };
    subscriptions.on(source, 'end', concludeWith('end'));
    subscriptions.on(source, 'close', concludeWith('destroy'));
  }
  subscriptions.first(source, 'error', relayUnhandled);
  subscriptions.first(destination, 'error', relayUnhandled);
  subscriptions.on(source, 'end', detach);
  subscriptions.on(source, 'close', detach);
  subscriptions.on(destination, 'close', detach);
  destination.emit('pipe', source);
  return destination;
}

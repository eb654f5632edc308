// Piping from a stream that has no buffer, and can only be asked to pause.

import EventEmitter from '../events/index.js';

/** Adds a listener ahead of the others, even on a home-made emitter without `prependListener`. */
export function listenFirst(emitter, event, listener) {
  if (typeof emitter.prependListener === 'function') {
    emitter.prependListener(event, listener);
    return;
  }
  const present = emitter._events?.[event];
  if (present) emitter._events[event] = [listener, present].flat();
  else emitter.on(event, listener);
}

export function legacyPipe(source, destination, options) {
  const subscriptions = [];
  const subscribe = (emitter, event, listener) => {
    subscriptions.push([emitter, event, listener]);
    if (event === 'error') listenFirst(emitter, event, listener);
    else emitter.on(event, listener);
  };
  const detach = () => {
    for (const [emitter, event, listener] of subscriptions) emitter.removeListener(event, listener);
  };
  function relayUnhandled(error) {
    detach();
    if (EventEmitter.listenerCount(this, 'error') === 0) this.emit('error', error);
  }

  subscribe(source, 'data', (chunk) => {
    if (destination.writable && destination.write(chunk) === false) source.pause?.();
  });
  subscribe(destination, 'drain', () => {
    if (source.readable) source.resume?.();
  });
  if (!destination._isStdio && options?.end !== false) {
    let concluded = false;
    const concludeWith = (method) => () => {
      if (concluded) return;
      concluded = true;
      destination[method]?.();
    };
    subscribe(source, 'end', concludeWith('end'));
    subscribe(source, 'close', concludeWith('destroy'));
  }
  subscribe(source, 'error', relayUnhandled);
  subscribe(destination, 'error', relayUnhandled);
  subscribe(source, 'end', detach);
  subscribe(source, 'close', detach);
  subscribe(destination, 'close', detach);
  destination.emit('pipe', source);
  return destination;
}

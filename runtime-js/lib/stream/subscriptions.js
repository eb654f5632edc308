// Listeners on several emitters that are added one by one, and removed together.

export class Subscriptions {
  constructor() {
    /** Emitter, event and listener, over and over. */
    this.entries = [];
  }

  on(emitter, event, listener) {
    this.entries.push(emitter, event, listener);
    emitter.on(event, listener);
  }

  once(emitter, event, listener) {
    this.entries.push(emitter, event, listener);
    emitter.once(event, listener);
  }

  /** Adds a listener ahead of the others, even on a home-made emitter without `prependListener`. */
  first(emitter, event, listener) {
    this.entries.push(emitter, event, listener);
    const present = emitter._events?.[event];
    if (typeof emitter.prependListener === 'function') emitter.prependListener(event, listener);
    else if (present) emitter._events[event] = [listener, present].flat();
    else emitter.on(event, listener);
  }

  cancel() {
    const { entries } = this;
    for (let i = 0; i < entries.length; i += 3) entries[i].removeListener(entries[i + 1], entries[i + 2]);
  }
}

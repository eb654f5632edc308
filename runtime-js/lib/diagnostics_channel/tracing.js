// Five channels that together describe one traced operation.

import { invalidArgType } from '../internal/errors.js';
import { validateFunction } from '../internal/validators.js';
import { Channel, channel, wasAnyActive } from './channel.js';

const EVENTS = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

function channelFor(source, event) {
  if (typeof source === 'string') return channel(`tracing:${source}:${event}`);
  if (typeof source !== 'object' || source === null) {
    throw invalidArgType('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
  }
  if (Object.getPrototypeOf(source[event]) === Channel.prototype) return source[event];
  throw invalidArgType(`nameOrChannels.${event}`, 'Channel', source[event]);
}

const hasActive = (channels) => EVENTS.some((event) => channels[event].hasSubscribers);

class TracingChannel {
  constructor(nameOrChannels) {
    for (const event of EVENTS)
      Object.defineProperty(this, event, { value: channelFor(nameOrChannels, event) });
  }

  get hasSubscribers() {
    return wasAnyActive && hasActive(this);
  }

  subscribe(handlers) {
    for (const event of EVENTS) {
      if (handlers[event]) this[event].subscribe(handlers[event]);
    }
  }

  unsubscribe(handlers) {
    const removed = EVENTS.filter((event) => handlers[event]).map((event) =>
      this[event].unsubscribe(handlers[event]),
    );
    return !removed.includes(false);
  }

  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  /** Runs the synchronous part of an operation between `start` and `end`. */
  #span(context, operation) {
    return this.start.runStores(context, () => {
      try {
        return operation();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  traceSync(fn, context = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    return this.#span(context, () => {
      const result = Reflect.apply(fn, thisArg, args);
      context.result = result;
      return result;
    });
  }

  tracePromise(fn, context = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const settle = () => {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    };
    const onResult = (result) => {
      context.result = result;
      settle();
      return result;
    };
    const onError = (error) => {
      this.#fail(context, error);
      settle();
      throw error;
    };
    return this.#span(context, () =>
      Promise.resolve(Reflect.apply(fn, thisArg, args)).then(onResult, onError),
    );
  }

  traceCallback(fn, position = -1, context = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const callback = args.at(position);
    validateFunction(callback, 'callback');
    const tracer = this;
    function traced(...results) {
      if (results[0]) tracer.#fail(context, results[0]);
      else context.result = results[1];
      return tracer.asyncStart.runStores(context, () => {
        try {
          return Reflect.apply(callback, this, results);
        } finally {
          tracer.asyncEnd.publish(context);
        }
      });
    }
    return this.#span(context, () => Reflect.apply(fn, thisArg, args.with(position, traced)));
  }
}

export const tracingChannel = (nameOrChannels) => new TracingChannel(nameOrChannels);

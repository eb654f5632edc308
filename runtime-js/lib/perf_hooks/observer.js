import { globalTimers } from 'native:timers';
import { DOMException } from '../internal/dom-exception.js';
import { illegalConstructor, invalidArgType, invalidArgValue, missingArgs } from '../internal/errors.js';
import { validateFunction, validateObject } from '../internal/validators.js';
import { defineInterface } from '../internal/web-idl/interface.js';
import { PERMIT, PerformanceNodeEntry } from './entry.js';
import { setGcWatched } from './gc-entries.js';
import { entryRecorders, setEntryRecorder } from './node-entries.js';
import { buffers, publish, selectEntries, subscribers } from './timeline.js';

const ENTRY_TYPES = Object.freeze('dns function gc http http2 mark measure net resource'.split(' '));

/** The types that each connected observer watches. */
const watched = new Map();
/** What to run in the next check phase, for each observer that has new entries. */
const deliveries = new Map();

function updateRecorders() {
  entryRecorders.clear();
  for (const entryType of [...watched.values()].flatMap((types) => [...types])) {
    setEntryRecorder(entryType, (name, startTime, duration, detail) => {
      const entry = new PerformanceNodeEntry(PERMIT, { name, entryType, startTime, duration, detail });
      // These figures were on the entry before it had a `detail`, and programs still read them there.
      publish(entryType === 'http2' ? Object.assign(entry, detail) : entry);
    });
  }
  setGcWatched(entryRecorders.has('gc'));
}

function deliverAll() {
  const due = [...deliveries.values()];
  deliveries.clear();
  for (const deliver of due) deliver();
}

export class PerformanceObserverEntryList {
  #entries;

  constructor(permit = undefined, entries = undefined) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#entries = entries;
  }

  getEntries() {
    return selectEntries(this.#entries);
  }

  getEntriesByType(type) {
    if (arguments.length === 0) throw missingArgs('type');
    return selectEntries(this.#entries, undefined, `${type}`);
  }

  getEntriesByName(name, type = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    return selectEntries(this.#entries, `${name}`, type ?? undefined);
  }
}

export class PerformanceObserver {
  #callback;
  #queue = [];
  /** Whether it was given `entryTypes` or `type`. It must keep to one until it disconnects. */
  #takesList;

  #receive = (entry) => {
    if (!watched.get(this)?.has(entry.entryType)) return;
    this.#queue.push(entry);
    if (deliveries.size === 0) globalTimers.setImmediate(deliverAll);
    deliveries.set(this, () =>
      this.#callback(new PerformanceObserverEntryList(PERMIT, this.takeRecords()), this),
    );
  };

  constructor(callback) {
    validateFunction(callback, 'callback');
    this.#callback = callback;
  }

  static get supportedEntryTypes() {
    return ENTRY_TYPES;
  }

  observe(options = {}) {
    validateObject(options, 'options');
    const { entryTypes, type, buffered } = options;
    const takesList = entryTypes !== undefined;
    if (!takesList && type === undefined) throw missingArgs('options.entryTypes', 'options.type');
    if (takesList && type !== undefined) {
      throw invalidArgValue(
        'options.entryTypes',
        entryTypes,
        'options.entryTypes can not set with options.type together',
      );
    }
    if (takesList && !Array.isArray(entryTypes))
      throw invalidArgType('options.entryTypes', 'string[]', entryTypes);
    this.#takesList ??= takesList;
    if (this.#takesList !== takesList) {
      const message = `PerformanceObserver can not change to ${takesList ? 'multiple observations' : 'single observation'}`;
      throw new DOMException(message, 'InvalidModificationError');
    }

    const wanted = takesList ? entryTypes : [...(watched.get(this) ?? []), type];
    watched.set(this, new Set(wanted.filter((it) => ENTRY_TYPES.includes(it))));
    if (watched.get(this).size === 0) return this.disconnect();
    subscribers.add(this.#receive);
    updateRecorders();
    if (buffered && !takesList) buffers[type]?.forEach(this.#receive);
  }

  disconnect() {
    watched.delete(this);
    deliveries.delete(this);
    subscribers.delete(this.#receive);
    updateRecorders();
    this.#queue = [];
    this.#takesList = undefined;
  }

  takeRecords() {
    return this.#queue.splice(0);
  }
}

defineInterface(PerformanceObserver);
defineInterface(PerformanceObserverEntryList);

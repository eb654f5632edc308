// The `performance` global. Most programs want only `now`, so all else loads on first use.

import { load } from 'native:loader';
import { now, timeOrigin } from 'native:perf_hooks';
import { EventTarget } from '../events/event-target.js';
import { illegalConstructor, invalidArgType, missingArgs } from '../internal/errors.js';
import { defineTag } from '../internal/web-idl/interface.js';

const timeline = () => load('perf_hooks/timeline.js');
const userTiming = () => load('perf_hooks/user-timing.js');
const resources = () => load('perf_hooks/resource-timing.js');

/** Kept once loaded, since programs mark in their hottest loops. */
let addMark;
let isCreated = false;
let onBufferFull = null;

function check(receiver, args = undefined, required = undefined) {
  if (receiver !== performance) throw invalidArgType('this', 'Performance', receiver);
  if (args?.length === 0) throw missingArgs(required);
}

const optionalText = (value) => (value === undefined ? undefined : `${value}`);

export class Performance extends EventTarget {
  constructor() {
    if (isCreated) throw illegalConstructor();
    super();
    isCreated = true;
  }

  now() {
    if (this !== performance) check(this);
    return now();
  }

  get timeOrigin() {
    check(this);
    return timeOrigin;
  }

  get nodeTiming() {
    return load('perf_hooks/node-timing.js').nodeTiming;
  }

  mark(name, options = undefined) {
    check(this, arguments, 'name');
    addMark ??= userTiming().mark;
    return addMark(name, options);
  }

  measure(name, startOrOptions = undefined, endMark = undefined) {
    check(this, arguments, 'name');
    return userTiming().measure(name, startOrOptions, endMark);
  }

  clearMarks(name = undefined) {
    check(this);
    userTiming().clearMarks(optionalText(name));
  }

  clearMeasures(name = undefined) {
    check(this);
    timeline().clearEntries('measure', optionalText(name));
  }

  clearResourceTimings(name = undefined) {
    check(this);
    timeline().clearEntries('resource', optionalText(name));
  }

  getEntries() {
    check(this);
    return timeline().findEntries();
  }

  getEntriesByName(name, type = undefined) {
    check(this, arguments, 'name');
    return timeline().findEntries(`${name}`, optionalText(type));
  }

  getEntriesByType(type) {
    check(this, arguments, 'type');
    return timeline().findEntries(undefined, `${type}`);
  }

  markResourceTiming(...args) {
    return resources().markResourceTiming(...args);
  }

  setResourceTimingBufferSize(maxSize) {
    check(this, arguments, 'maxSize');
    resources().setBufferSize(maxSize >>> 0);
  }

  get onresourcetimingbufferfull() {
    return onBufferFull;
  }

  set onresourcetimingbufferfull(listener) {
    this.removeEventListener('resourcetimingbufferfull', onBufferFull ?? (() => {}));
    onBufferFull = typeof listener === 'function' ? listener : null;
    if (onBufferFull) this.addEventListener('resourcetimingbufferfull', onBufferFull);
  }

  eventLoopUtilization(later, earlier) {
    return load('perf_hooks/utilization.js').eventLoopUtilization(later, earlier);
  }

  timerify(fn, options) {
    return load('perf_hooks/timerify.js').timerify(fn, options);
  }

  toJSON() {
    check(this);
    return { nodeTiming: this.nodeTiming, timeOrigin, eventLoopUtilization: this.eventLoopUtilization() };
  }
}

defineTag(Performance);

export const performance = new Performance();

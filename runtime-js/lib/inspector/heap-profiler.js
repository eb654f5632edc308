// The protocol's `HeapProfiler` domain: snapshots, the timeline of live objects, and sampled profiles.

import * as native from 'native:heap';
import { load, requireBuiltin } from 'native:loader';
import { collectGarbage } from 'native:v8';
import { warnNoEffect } from '../internal/no-effect.js';
import { ProtocolError, requireParameter } from './errors.js';

const CHUNK_BYTES = 100 * 1024;
/** V8's, in bytes. */
const SAMPLING_INTERVAL = 32768;
const SHORTEST_UPDATE_MS = 50;
/** An update walks the whole heap, so the next one waits this many times as long as it took. */
const UPDATE_SPACING = 10;

const { clearTimeout, setTimeout } = requireBuiltin('timers');
const { performance } = requireBuiltin('perf_hooks');

/** Tells a client how many of the objects from each stretch of time are still alive. */
class Timeline {
  #connection;
  #timer;
  #lastIds = [];
  #totals = [];
  #started = performance.now();
  /** Microseconds and the last id by then, in turn. */
  samples = [];

  constructor(connection) {
    this.#connection = connection;
    this.#schedule(0);
  }

  #schedule(delay) {
    const tick = () => {
      const before = performance.now();
      const timer = this.#timer;
      this.update();
      if (this.#timer === timer) this.#schedule((performance.now() - before) * UPDATE_SPACING);
    };
    this.#timer = setTimeout(tick, Math.max(delay, SHORTEST_UPDATE_MS)).unref();
  }

  update() {
    const [lastSeenObjectId, totals] = native.countObjects(this.#lastIds);
    const statsUpdate = [];
    for (let at = 0; at < totals.length; at += 2) {
      const isChanged = totals[at] !== this.#totals[at] || totals[at + 1] !== this.#totals[at + 1];
      if (isChanged) statsUpdate.push(at / 2, totals[at], totals[at + 1]);
    }
    this.#totals = totals;
    this.#lastIds.push(lastSeenObjectId);
    this.samples.push(Math.round((performance.now() - this.#started) * 1000), lastSeenObjectId);
    this.#connection.notify('HeapProfiler.heapStatsUpdate', { statsUpdate });
    this.#connection.notify('HeapProfiler.lastSeenObjectId', { lastSeenObjectId, timestamp: Date.now() });
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}

export function createHeapProfiler(connection) {
  let timeline;
  let profile;

  function takeHeapSnapshot({ reportProgress, captureNumericValue }) {
    // DevTools always asks for numbers, so only a script's own session is told.
    if (captureNumericValue && connection.kind === 'session')
      load('v8/heap-snapshot.js').warnNumbersAreHidden('captureNumericValue');
    const spool = native.spoolSnapshot(timeline?.samples);
    if (reportProgress)
      connection.notify('HeapProfiler.reportHeapSnapshotProgress', { done: 1, total: 1, finished: true });
    const next = () => native.readSpool(spool, CHUNK_BYTES);
    for (let bytes = next(); bytes !== undefined; bytes = next()) {
      connection.notify('HeapProfiler.addHeapSnapshotChunk', { chunk: bytes.latin1Slice() });
    }
  }

  function stopTimeline() {
    timeline?.stop();
    timeline = undefined;
  }

  function sampledProfile(read) {
    if (profile === undefined) throw new ProtocolError('V8 sampling heap profiler was not started.');
    return { profile: JSON.parse(read(profile)) };
  }

  return {
    enable() {},

    disable() {
      stopTimeline();
      if (profile !== undefined) native.stopProfile(profile);
      profile = undefined;
    },

    collectGarbage: () => collectGarbage(),
    takeHeapSnapshot,

    startTrackingHeapObjects({ trackAllocations }) {
      if (trackAllocations)
        warnNoEffect('The option trackAllocations', 'use HeapProfiler.startSampling for stacks');
      timeline ??= new Timeline(connection);
    },

    stopTrackingHeapObjects(params) {
      timeline?.update();
      takeHeapSnapshot(params);
      stopTimeline();
    },

    startSampling({ samplingInterval = SAMPLING_INTERVAL, ...params }) {
      if (!(samplingInterval > 0)) throw new ProtocolError('Invalid sampling interval');
      const keepsFreed = params.includeObjectsCollectedByMajorGC || params.includeObjectsCollectedByMinorGC;
      profile ??= native.startProfile(Math.ceil(samplingInterval), Boolean(keepsFreed));
    },

    getSamplingProfile: () => sampledProfile(native.readProfile),

    stopSampling() {
      const result = sampledProfile(native.stopProfile);
      profile = undefined;
      return result;
    },

    getHeapObjectId(params) {
      const { value } = connection.objects.find(requireParameter(params, 'objectId', 'string'));
      return { heapSnapshotObjectId: `${Object(value) === value ? native.idOfObject(value) : 0}` };
    },

    getObjectByHeapObjectId(params) {
      const id = requireParameter(params, 'objectId', 'string');
      if (!/^\d{1,9}$/.test(id)) throw new ProtocolError('Invalid heap snapshot object id');
      const object = native.objectWithId(Number(id));
      if (object === undefined) throw new ProtocolError('Object is not available');
      return { result: connection.objects.wrap(object, { objectGroup: params.objectGroup }) };
    },
  };
}

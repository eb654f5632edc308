import { globalTimers } from 'native:timers';
import { Event } from '../events/event.js';
import { defineInterface } from '../internal/web-idl/interface.js';
import { PERMIT, PerformanceEntry } from './entry.js';
import { performance } from './performance.js';
import { buffers, publish } from './timeline.js';

/** The size that the standard assumes for a response's headers. */
const HEADER_BYTES = 300;

const FIELDS = {
  initiatorType: ({ initiatorType }) => initiatorType,
  nextHopProtocol: ({ timing }) => timing.finalConnectionTimingInfo?.ALPNNegotiatedProtocol,
  workerStart: ({ timing }) => timing.finalServiceWorkerStartTime,
  redirectStart: ({ timing }) => timing.redirectStartTime,
  redirectEnd: ({ timing }) => timing.redirectEndTime,
  fetchStart: ({ timing }) => timing.postRedirectStartTime,
  domainLookupStart: ({ timing }) => timing.finalConnectionTimingInfo?.domainLookupStartTime,
  domainLookupEnd: ({ timing }) => timing.finalConnectionTimingInfo?.domainLookupEndTime,
  connectStart: ({ timing }) => timing.finalConnectionTimingInfo?.connectionStartTime,
  connectEnd: ({ timing }) => timing.finalConnectionTimingInfo?.connectionEndTime,
  secureConnectionStart: ({ timing }) => timing.finalConnectionTimingInfo?.secureConnectionStartTime,
  requestStart: ({ timing }) => timing.finalNetworkRequestStartTime,
  responseStart: ({ timing }) => timing.finalNetworkResponseStartTime,
  responseEnd: ({ timing }) => timing.endTime,
  transferSize: ({ timing, cacheMode }) =>
    cacheMode === 'local' ? 0 : HEADER_BYTES + (cacheMode === 'validated' ? 0 : timing.encodedBodySize),
  encodedBodySize: ({ timing }) => timing.encodedBodySize,
  decodedBodySize: ({ timing }) => timing.decodedBodySize,
  deliveryType: ({ deliveryType }) => deliveryType,
  responseStatus: ({ responseStatus }) => responseStatus,
};

export class PerformanceResourceTiming extends PerformanceEntry {
  #request;

  constructor(permit = undefined, request = undefined) {
    super(permit, request);
    this.#request = request;
  }

  static {
    for (const [name, read] of Object.entries(FIELDS)) {
      Object.defineProperty(PerformanceResourceTiming.prototype, name, {
        configurable: true,
        get() {
          return read(this.#request);
        },
      });
    }
  }

  toJSON() {
    return {
      ...super.toJSON(),
      ...Object.fromEntries(Object.keys(FIELDS).map((name) => [name, this[name]])),
    };
  }
}

defineInterface(PerformanceResourceTiming);

let bufferSize = 250;
/** Entries that wait for a 'resourcetimingbufferfull' listener to make room. */
let overflow = [];

export function setBufferSize(size) {
  bufferSize = size;
}

function offerOverflow() {
  while (overflow.length > 0) {
    if (buffers.resource.length >= bufferSize)
      performance.dispatchEvent(new Event('resourcetimingbufferfull'));
    const room = bufferSize - buffers.resource.length;
    if (room > 0) buffers.resource.push(...overflow.splice(0, room));
    else overflow = [];
  }
}

export function markResourceTiming(
  timing,
  name,
  initiatorType,
  _global,
  cacheMode,
  _body,
  responseStatus,
  deliveryType = '',
) {
  const span = { startTime: timing.startTime, duration: timing.endTime - timing.startTime };
  const request = {
    name,
    entryType: 'resource',
    ...span,
    timing,
    initiatorType,
    cacheMode,
    responseStatus,
    deliveryType,
  };
  const entry = new PerformanceResourceTiming(PERMIT, request);
  publish(entry);
  if (overflow.length === 0 && buffers.resource.length < bufferSize) buffers.resource.push(entry);
  else if (overflow.push(entry) === 1) globalTimers.setImmediate(offerOverflow);
  return entry;
}

// Every request needs a few objects with many fields. Copying a finished one is a single native call, where the
// constructors of a stream are dozens of interpreted steps.

import { duplicate } from 'native:http';
import { capturesByDefault } from '../events/emitter.js';
import EventEmitter from '../events/index.js';
import { defaultMarks } from '../stream/options.js';

/**
 * A function that gives what `construct` would: a new emitter with no listeners, which may be a stream.
 * @template T
 * @param {() => T} construct
 * @returns {() => T}
 */
export function stencil(construct) {
  let model;
  let mark;
  return () => {
    // Each of these gives a new emitter state of its own.
    if (capturesByDefault || EventEmitter.usingDomains) return construct();
    if (mark !== defaultMarks.bytes) {
      mark = defaultMarks.bytes;
      model = construct();
    }
    const copy = duplicate(model);
    copy._events = duplicate(model._events);
    if (model._readableState) {
      copy._readableState = duplicate(model._readableState);
      copy._readableState.buffer = [];
    }
    if (model._writableState) {
      copy._writableState = duplicate(model._writableState);
      copy._writableState.buffered = [];
    }
    return copy;
  };
}

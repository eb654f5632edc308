// node:trace_events. Node's categories are not implemented: `--loop-trace` writes Coil's own trace.

import { notImplemented } from '../internal/errors.js';

export default {
  createTracing() {
    throw notImplemented('trace_events.createTracing');
  },
  getEnabledCategories: () => undefined,
};

// The `module.require` and `module.import` tracing channels. The loader comes here only while they are heard.

import { requireBuiltin } from 'native:loader';

const { tracingChannel } = requireBuiltin('diagnostics_channel');
const requires = tracingChannel('module.require');
const imports = tracingChannel('module.import');

export const traceRequire = (run, parentFilename, id) => requires.traceSync(run, { parentFilename, id });

export const traceImport = (run, parentURL, url) => imports.tracePromise(run, { parentURL, url });

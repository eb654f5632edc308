// The tracing channels of the module loader. They are attached when somebody first listens, and so cost nothing before.

import { moduleClass, traceImports } from 'native:module';
import { tracingChannel } from './tracing.js';

const requires = tracingChannel('module.require');
const imports = tracingChannel('module.import');

const { prototype } = moduleClass();
const untraced = prototype.require;

prototype.require = function require(id) {
  return requires.traceSync(untraced, { parentFilename: this.filename, id }, this, id);
};

traceImports();

/** The loader calls this for each `import()`, with the promise of the module's namespace. */
export const traceImport = (promise, url, parentURL) =>
  imports.tracePromise(() => promise, { parentURL, url });

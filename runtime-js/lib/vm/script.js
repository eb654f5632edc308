// `vm.Script`

import { checkScript, runScript, sourceMappingUrl } from 'native:vm';
import { contextOf, createContextFor } from './context.js';
import { cachedDataFor, readOrigin, readRunOptions, reportCachedData, withImporter } from './options.js';

const DEFAULT_FILENAME = 'evalmachine.<anonymous>';

export class Script {
  #source;
  #origin;
  /** Lets the engine keep what it compiled for the realm of the last run. */
  #compiled;

  constructor(code, options = {}) {
    const given = typeof options === 'string' ? { filename: options } : options;
    this.#source = `${code}`;
    this.#origin = withImporter(readOrigin(given, DEFAULT_FILENAME), given, () => this);
    this.#compiled = checkScript(this.#source, this.#origin);
    this.sourceMapURL = sourceMappingUrl(this.#source);
    reportCachedData(this, this.#source, given);
  }

  createCachedData() {
    return cachedDataFor(this.#source);
  }

  runInThisContext(options) {
    return runScript(this.#source, this.#origin, undefined, readRunOptions(options), this.#compiled);
  }

  runInContext(contextifiedObject, options) {
    return runScript(
      this.#source,
      this.#origin,
      contextOf(contextifiedObject),
      readRunOptions(options),
      this.#compiled,
    );
  }

  runInNewContext(contextObject, options) {
    return this.runInContext(createContextFor(contextObject, options), options);
  }
}

/** Runs code once, with no need to check it first. */
export function runSource(code, realm, options) {
  const given = options ?? {};
  const origin = withImporter(readOrigin(given, DEFAULT_FILENAME), given, () => new Script(code, given));
  return runScript(`${code}`, origin, realm, readRunOptions(given));
}

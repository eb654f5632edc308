// Where the flags say that the inspector listens.
import { runtimeOptions } from 'native:options';

export const debugHost = runtimeOptions.diagnostics.inspector.host ?? '127.0.0.1';

/** The first value of `process.debugPort`. */
export const debugPort = runtimeOptions.diagnostics.inspector.port ?? 9229;

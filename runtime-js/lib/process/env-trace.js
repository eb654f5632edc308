// `--trace-env`: prints each use of `process.env`. Values are never printed, since they may be secrets.

import { runtimeOptions } from 'native:options';
import { writeStdio } from 'native:process';

const VERBS = {
  get: 'get',
  set: 'set',
  defineProperty: 'set',
  has: 'query',
  getOwnPropertyDescriptor: 'query',
  deleteProperty: 'delete',
};

function print(action, trap) {
  writeStdio(2, `[--trace-env] ${action}\n`);
  if (!runtimeOptions.globals.traceEnvStack) return;
  const holder = {};
  Error.captureStackTrace(holder, trap);
  const frames = `${holder.stack}`.split('\n').slice(1);
  const lines = frames.map((frame, index) => `${index + 1}: ${frame.replace(/^ +at /, '')}\n`);
  writeStdio(2, `\n----- JavaScript stack trace -----\n\n${lines.join('')}\n`);
}

/** @type {(handler: ProxyHandler<object>) => ProxyHandler<object>} */
export function traced(handler) {
  const traps = {
    ...handler,
    ownKeys() {
      print('enumerate environment variables', traps.ownKeys);
      return handler.ownKeys();
    },
  };
  for (const [trap, verb] of Object.entries(VERBS)) {
    traps[trap] = (target, name, value) => {
      if (typeof name === 'string') print(`${verb} ${JSON.stringify(name)}`, traps[trap]);
      return handler[trap](target, name, value);
    };
  }
  return traps;
}

// What the global console does when its native shortcut does not apply.

import { globalConsole } from 'native:console';
import { Console, OUTPUT, internals, methods as shared } from './console.js';
import { Output } from './output.js';

Object.defineProperty(globalConsole, OUTPUT, { value: new Output({}), configurable: true });
Object.defineProperties(globalConsole, internals);
Object.defineProperty(Console, Symbol.hasInstance, {
  value: (value) => Object(value) === value && OUTPUT in value,
});

export const methods = {};
for (const name in shared) methods[name] = shared[name].bind(globalConsole);

export { Console };

// Tab completion of commands, globals and properties. It never calls a getter, a proxy or a function.

import { requireBuiltin } from 'native:loader';

const MEMBER_PATH = /(?:[\p{L}_$][\p{L}\d_$]*\.)*(?:[\p{L}_$][\p{L}\d_$]*)?$/u;
const IDENTIFIER = /^[\p{L}_$][\p{L}\d_$]*$/u;

function* chainOf(value) {
  const { isProxy } = requireBuiltin('util/types');
  for (let link = value ?? null; link !== null && !isProxy(link); link = Object.getPrototypeOf(link))
    yield Object(link);
}

function plainProperty(owner, name) {
  for (const link of chainOf(owner)) {
    const descriptor = Object.getOwnPropertyDescriptor(link, name);
    if (descriptor) return descriptor.value;
  }
}

/** Returns the candidates, and the text that they replace. `lookUp` gives the value of a variable. */
export function complete(line, commandNames, lookUp) {
  const starting = (names, typed) => [
    [...new Set(names)].filter((name) => name.startsWith(typed)).sort(),
    typed,
  ];
  if (/^\s*\.\w*$/.test(line))
    return starting(
      commandNames.map((name) => `.${name}`),
      line.trim(),
    );
  const [typed] = MEMBER_PATH.exec(line);
  if (line.slice(0, line.length - typed.length).endsWith('.')) return [[], typed];
  const path = typed.split('.').slice(0, -1);
  const owner = path.slice(1).reduce(plainProperty, lookUp(path[0] ?? 'globalThis'));
  const names = [...chainOf(owner)]
    .flatMap(Object.getOwnPropertyNames)
    .filter((name) => IDENTIFIER.test(name));
  return starting(
    names.map((name) => [...path, name].join('.')),
    typed,
  );
}

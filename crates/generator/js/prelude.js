// The helpers that generated programs call, and the way that one is run.

/** How many calls and turns of a loop each part of a program may take. */
const FUEL = 80;
const LONGEST_TEXT = 200;
const MOST_PROPERTIES = 12;

const proxies = new WeakSet();
let lines = [];
let fuelLeft = 0;

/** Describes a value without running any of the program's code, and without what the standard leaves open. */
function show(value, depth) {
  switch (typeof value) {
    case 'string':
      return value.length > LONGEST_TEXT ? `string(${value.length})` : JSON.stringify(value);
    case 'bigint':
      return `${BigInt.asIntN(256, value)}n`;
    case 'object':
    case 'function':
      return value === null ? 'null' : showObject(value, depth);
    default:
      return Object.is(value, -0) ? '-0' : String(value);
  }
}

function showObject(object, depth) {
  if (object === globalThis) return 'global';
  if (proxies.has(object)) return 'proxy';
  if (Error.isError(object)) return object.name;
  if (depth === 0) return typeof object;
  // Engines give functions further properties, in an order of their own.
  const keys = typeof object === 'function' ? ['name', 'length', ...Object.keys(object)] : Reflect.ownKeys(object);
  let text = typeof object === 'function' ? 'function' : Array.isArray(object) ? 'array' : '';
  for (const key of keys.slice(0, MOST_PROPERTIES)) {
    const property = Reflect.getOwnPropertyDescriptor(object, key);
    if (property === undefined) continue;
    const value = 'value' in property ? show(property.value, depth - 1) : 'accessor';
    text += ` ${String(key).slice(0, LONGEST_TEXT)}${property.enumerable ? ':' : '~'}${value}`;
  }
  return `{${text} }`;
}

function log(value) {
  lines.push(show(value, 2));
  return value;
}

/** Every loop asks this, and ends once it is false. */
const fuel = () => fuelLeft-- > 0;

/** Every function calls this first, so that recursion ends long before an engine's own limit. */
function tick() {
  if (fuelLeft-- <= 0) throw 'no fuel';
}

function refuel() {
  fuelLeft = FUEL;
}

/** An error's message is the engine's own, so a program may compute with its name only. */
const plain = (thrown) => (Error.isError(thrown) ? thrown.name : thrown);

/** An iterator that logs each use. `methods` has its `return` and `throw`, if any. */
function source(values, methods, symbol = Symbol.iterator) {
  let index = 0;
  return {
    [symbol]() {
      lines.push('iterate');
      return this;
    },
    next(...sent) {
      lines.push(`next ${show(sent, 2)}`);
      const result = { done: index >= values.length, value: values[index++] };
      return symbol === Symbol.iterator || index % 2 ? result : Promise.resolve(result);
    },
    ...methods,
  };
}

const loggingTraps = {};
for (const trap of Object.getOwnPropertyNames(Reflect).sort()) {
  loggingTraps[trap] = Object.freeze((...operands) => {
    lines.push(`${trap} ${show(operands[1], 0)}`);
    return Reflect[trap](...operands);
  });
}

/** A proxy that logs each trap, other than those in `traps`. */
function spy(target, traps) {
  const proxy = new Proxy(target, { ...loggingTraps, ...traps });
  proxies.add(proxy);
  return proxy;
}

const symbol = Symbol('s');
for (const [name, value] of Object.entries({ log, fuel, tick, refuel, plain, source, spy, symbol })) {
  Object.defineProperty(globalThis, name, { value: Object.freeze(value) });
}

// A sloppy function's `this` can be the global object. Listing it then shows only what the program put there.
for (const key of Object.keys(globalThis)) Object.defineProperty(globalThis, key, { enumerable: false });
process.on('unhandledRejection', () => {});

/** Runs a program and all of its promise jobs, and returns its log. */
async function run(program) {
  lines = [];
  refuel();
  try {
    program();
  } catch (error) {
    lines.push(`uncaught ${show(error, 2)}`);
  }
  refuel();
  await new Promise(setImmediate);
  for (const key of [...Object.keys(globalThis), symbol]) delete globalThis[key];
  return lines.join('\n');
}

function answer(text) {
  try {
    return run(new Function(text));
  } catch (error) {
    return `refused with ${error.name}`;
  }
}

// Whatever fails, the stack gives the line where it stands.
const fail = () => {
  throw new Error('failed');
};
const iterable = { [Symbol.iterator]: () => ({ next: fail }) };
const unclosable = { [Symbol.iterator]: () => ({ next: () => ({}), return: fail }) };
const getter = Object.defineProperty({}, 'field', { get: fail, enumerable: true });
const primitive = { valueOf: fail, toString: fail };
const proxy = new Proxy({}, { has: fail, ownKeys: fail, getPrototypeOf: fail, deleteProperty: fail });

const cases = {
  unknownName() {
    return absent;
  },
  unknownArgument() {
    console.log(
      'a first argument that is long enough to keep each of the arguments of this call on a line of its own',
      absent,
    );
  },
  unknownShorthand() {
    return {
      fail,
      absent,
    };
  },
  beforeInitialisation() {
    const early = late;
    const late = early;
  },
  afterCall() {
    Math.abs(Math.abs(1));
    return 1n * 2;
  },
  forOf() {
    for (const _ of iterable);
  },
  labelledForOf() {
    outer: for (const _ of iterable) continue outer;
  },
  forIn() {
    for (const _ in proxy);
  },
  closingAnIterator() {
    for (const _ of unclosable) break;
  },
  loopPattern() {
    for (const { field } of [getter]) return field;
  },
  arraySpread() {
    return [...iterable];
  },
  argumentSpread() {
    return Math.max(...iterable);
  },
  objectSpread() {
    return { ...getter };
  },
  arrayPattern() {
    const [first] = iterable;
    return first;
  },
  objectPattern() {
    const { field } = getter;
    return field;
  },
  patternOfNull() {
    const { field } = null;
    return field;
  },
  sum() {
    return primitive + 1;
  },
  comparison() {
    if (primitive < 1) return;
  },
  template() {
    return `${primitive}`;
  },
  computedKey() {
    return { [primitive]: 1 };
  },
  has() {
    return 'field' in proxy;
  },
  instance() {
    return proxy instanceof Map;
  },
  remove() {
    delete proxy.field;
  },
  optionalChain() {
    return [{ value: getter, description: 'long enough to keep each link of this chain on a line of its own' }]
      ?.at(0)
      ?.value?.field?.toString();
  },
  heritage() {
    class Derived extends primitive {}
    return Derived;
  },
  *delegation() {
    yield* iterable;
  },
};

for (const [name, run] of Object.entries(cases)) {
  try {
    run()?.next();
  } catch (error) {
    const frame = error.stack.split('\n').find((line) => line.includes(`${name} (`));
    console.log(name, /:(\d+):\d+\)$/.exec(frame)[1]);
  }
}

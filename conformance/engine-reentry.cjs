// Scripts that run in the middle of a builtin, and change what it is working on.
function show(label, work) {
  try {
    console.log(label, work());
  } catch (error) {
    console.log(label, error.name);
  }
}
const after = (effect, value) => ({ valueOf: () => (effect(), value) });
const resizable = (length) => {
  const buffer = new ArrayBuffer(length, { maxByteLength: 64 });
  new Uint8Array(buffer).fill(7);
  return buffer;
};

class Ticket {
  static next = 1;
  id = Ticket.next++;
  #spare = (Ticket.last = this.id);
}
show('a field writes to its class', () => [new Ticket().id, new Ticket().id, Ticket.next, Ticket.last]);
show('a static field on a frozen class', () => class { static late = Object.freeze(this); });
show('hasInstance writes to the bound function', () => {
  const bound = Object.defineProperty(() => {}, Symbol.hasInstance, { value: () => (bound.asked = true) }).bind();
  return [{} instanceof bound, bound.asked];
});

for (const left of [0, 3, 42]) {
  const buffer = resizable(48);
  show(`slice of ${left} bytes`, () => new Uint8Array(buffer.slice(after(() => buffer.resize(left), 40))).join(''));
}
for (const method of ['filter', 'map', 'toSorted']) {
  const buffer = resizable(16);
  show(`BigInt64Array ${method}`, () => new BigInt64Array(buffer)[method](() => (buffer.resize(0), 1)).length);
}
show('BigInt64Array with', () => {
  const buffer = resizable(16);
  return new BigInt64Array(buffer).with(0, after(() => buffer.resize(8), 1n)).length;
});
for (const [left, length] of [[8, undefined], [4, undefined], [8, 4]]) {
  const buffer = resizable(16);
  show(`Atomics in ${left} bytes`, () => Atomics.add(new Int32Array(buffer, 0, length), 1, after(() => buffer.resize(left), 1)));
}

const holey = [1, 0, , 4, 5];
holey.splice(1, after(() => holey.push(0), 1));
console.log('splice of an array that grew', holey.length, Object.keys(holey));

for (const setter of Object.getOwnPropertyNames(Date.prototype).filter((name) => name.startsWith('setUTC')).sort()) {
  const results = [[1e12, 5e11], [NaN, 5e11], [1e12, NaN]].flatMap(([before, during]) =>
    [0, 1].map((position) => {
      const date = new Date(before);
      return `${date[setter](...[1, 1].with(position, after(() => date.setTime(during), 1)))}/${+date}`;
    }),
  );
  console.log(setter, ...results);
}

const endless = new Proxy({}, { getPrototypeOf: () => endless });
show('instanceof an endless chain', () => endless instanceof Map);
show('isPrototypeOf an endless chain', () => Map.prototype.isPrototypeOf(endless));

// Any call can meet the end of the stack, even one that the standard says cannot fail.
const steps = [
  () => (async function* () {})().next(),
  () => Array.fromAsync([1]),
  () => Promise.allSettled([1]),
  async () => { for await (const _ of [1]); },
];
process.on('unhandledRejection', () => {});
const thrown = new Set();
for (const step of steps) {
  let tries = 20;
  (function dive() {
    try { dive(); } catch (error) { thrown.add(error.name); }
    if (tries-- > 0) step();
  })();
}
console.log(thrown);

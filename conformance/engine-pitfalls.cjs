// Short programs that are easy to get wrong, each in a block of its own.
{
  // A field's initialiser may write to its own class.
  class Ticket {
    static next = 1;
    id = Ticket.next++;
  }
  console.log(new Ticket().id, new Ticket().id, Ticket.next);
}
{
  // An iterator whose return() throws cancels the `return` that closed it.
  const stubborn = {
    [Symbol.iterator]() {
      return this;
    },
    next: () => ({}),
    return() {
      throw new Error('busy');
    },
  };
  function first() {
    for (const round of [1, 2]) {
      try {
        for (const item of stubborn) return item;
      } catch (error) {
        console.log(round, error.message);
      }
    }
    return 'none';
  }
  console.log(first());
}
{
  // A declaration that a `switch` jumped over has not been initialised.
  function price(kind) {
    switch (kind) {
      case 0:
        const base = 1;
      case 1:
        return base;
    }
  }
  try {
    console.log(price(1));
  } catch (error) {
    console.log(error.name);
  }
}
{
  const queue = [1, 2, 3];
  console.log(`before ${queue}, took ${queue.shift()}`);
  const d = new Date(0);
  console.log(`${d}|${d.setUTCFullYear(2000)}`.includes('2000 '));
}
{
  // ** on two integers gives the same number as Math.pow, also when the result is not a small integer.
  for (const [base, power] of [
    [10, 33],
    [10, 308],
    [10, -23],
    [10, -310],
    [2, -1024],
    [3, -40],
    [7, 30],
  ])
    console.log(base, power, base ** power, base ** power === Math.pow(base, power));
}
{
  // Under the v flag only the SAME punctuator doubled is reserved in a class. ansi-styles (AVA) has /[:;]/v.
  for (const source of ['[:;]', '[,.]', '[!?]', '[<>]', '[\\w.:]', '[::]']) {
    try {
      console.log(source, new RegExp(source, 'v').test(':'));
    } catch (e) {
      console.log(source, e.name);
    }
  }
}
{
  for (const C of [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array]) {
    const a = new C(1);
    a[0] = 1e21;
    console.log(C.name, a[0]);
  }
}
{
  const b = new ArrayBuffer(64, { maxByteLength: 64 });
  console.log(
    b.slice({
      valueOf() {
        b.resize(3);
        return 40;
      },
    }).byteLength,
  );
}
{
  const b = new ArrayBuffer(16, { maxByteLength: 16 });
  try {
    new BigInt64Array(b).filter(() => {
      b.resize(0);
      return true;
    });
  } catch (e) {
    console.log(e.name);
  }
  console.log('went on');
}
{
  const b = Buffer.allocUnsafe(2 ** 30),
    a = new ArrayBuffer(2 ** 29);
  console.log('untouched pages are not resident:', process.memoryUsage.rss() < 2 ** 28);
}
{
  // MobX tells builtin classes apart by their text.
  const classes = [Object, Function, Array, Map, Date, Promise, Proxy, Symbol, Uint8Array, TypeError, WeakRef];
  console.log([...classes, Object.getPrototypeOf(Uint8Array), Iterator, DisposableStack, parseInt].join('\n'));
}

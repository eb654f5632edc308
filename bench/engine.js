// Nanoseconds per operation for the language features that server code leans on; best of five.
// Uses no runtime API, so QuickJS runs it too.
const say = globalThis.console?.log ?? print;
const add = (a, b) => a + b;
class Base {
  method() {
    return this.a;
  }
}
class Middle extends Base {}
class Wide extends Middle {
  constructor() {
    super();
    this.a = 1;
    this.b = 2;
    this.c = 3;
    this.d = 4;
    this.e = 5;
    this.f = 6;
    this.g = 7;
    this.h = 8;
  }
}
const fail = () => {
  throw new Error('no');
};
const kernels = {
  loop(n) {
    let s = 0;
    for (let i = 0; i < n; i++) s += i & 3;
    return s;
  },
  call(n) {
    let s = 0;
    for (let i = 0; i < n; i++) s = add(s, 1);
    return s;
  },
  apply(n) {
    const f = (...args) => add.apply(null, args);
    let s = 0;
    for (let i = 0; i < n; i++) s = f(s, 1);
    return s;
  },
  inherited(n) {
    const o = new Wide();
    let s = 0;
    for (let i = 0; i < n; i++) s += o.method();
    return s;
  },
  construct(n) {
    let o;
    for (let i = 0; i < n; i++) o = new Wide();
    return o;
  },
  literal(n) {
    let o;
    for (let i = 0; i < n; i++) o = { a: i, b: 2, c: 3 };
    return o;
  },
  closure(n) {
    let f;
    for (let i = 0; i < n; i++) f = () => i;
    return f;
  },
  keyed(n) {
    const o = { host: 1, accept: 2, cookie: 3 },
      keys = Object.keys(o);
    let s = 0;
    for (let i = 0; i < n; i++) s += o[keys[i % 3]];
    return s;
  },
  forOf(n) {
    const a = Array(100).fill(1);
    let s = 0;
    for (let i = 0; i < n; i += 100) for (const x of a) s += x;
    return s;
  },
  arrayMap(n) {
    const a = Array(100).fill(1);
    let r;
    for (let i = 0; i < n; i += 100) r = a.map((x) => x + 1);
    return r;
  },
  mapChurn(n) {
    const m = new Map();
    for (let i = 0; i < n; i++) {
      m.set(i, i);
      m.delete(i - 1000);
    }
    return m;
  },
  append(n) {
    let s = '';
    for (let i = 0; i < n; i++) s = (i % 5000 ? s : '') + '0123456789';
    return s;
  },
  regex(n) {
    let m;
    for (let i = 0; i < n; i++) m = /^\/users\/([^/]+)\/?$/i.exec('/users/12345');
    return m;
  },
  json(n) {
    let s;
    for (let i = 0; i < n; i++) s = JSON.stringify(JSON.parse('{"id":1,"tags":["a","b"]}'));
    return s;
  },
  throwCatch(n) {
    let c = 0;
    for (let i = 0; i < n; i++)
      try {
        fail();
      } catch {
        c++;
      }
    return c;
  },
  async await(n) {
    for (let i = 0; i < n; i++) await i;
  },
};
async function time(kernel, n) {
  const start = Date.now();
  await kernel(n);
  return Date.now() - start;
}
(async () => {
  for (const [name, kernel] of Object.entries(kernels)) {
    let n = 10000;
    while ((await time(kernel, n)) < 50) n *= 2;
    let best = Infinity;
    for (let run = 0; run < 5; run++) best = Math.min(best, await time(kernel, n));
    say(`${name} ${((best * 1e6) / n).toFixed(1)}`);
  }
})();

// When each part of an expression or a class is evaluated, and with which `this`.
const show = (name, run) => { try { console.log(name, run()); } catch (error) { console.log(name, 'threw', error?.name ?? error); } };
const events = [];
const noisy = (name) => ({ toString: () => (events.push(name), name) });
show('template', () => { const queue = [1, 2, 3]; return `before ${queue}, took ${queue.shift()}`; });
show('symbol in a template', () => { try { `${Symbol()}${events.push('late')}`; } catch { return events.splice(0); } });
show('keys of a class', () => { class A { static [noisy('a')] = events.push('value'); [noisy('b')]() {} } return events.splice(0); });
show('rest after a nested pattern', () => { const { a: { b }, ['c']: [d], ...rest } = { a: {}, c: [], e: 1 }; return rest; });
show('target of a rest', () => { ({ ...(events.push('target'), {}).rest } = { get a() { events.push('get'); } }); return events.splice(0); });
show('name of a default', () => ((f = () => {}, C = class {}) => [f.name, C.name])());
show('delete in brackets', () => { const o = { a: 1 }; delete (o?.a); return o; });

const tagged = { name: 'tagged', tag() { return this?.name; } };
show('tag in brackets', () => (tagged.tag)``);
show('tag through super', () => ({ __proto__: tagged, name: 'child', m() { return super.tag``; } }).m());
show('tag and optional call in with', () => { with (tagged) return [tag``, tag?.()]; });
show('super[key]++', () => ({ __proto__: { n: 1 }, m() { return [super['n']++, this.n]; } }).m());
show('super in a field', () => {
  class Parent { static get where() { return 'class'; } get where() { return 'prototype'; } }
  return new (class extends Parent { #own = super.where; both = [super.where, this.#own]; })().both;
});
show('private names after a failed class', () => new (class {
  #x = 1;
  read() { try { (class { #x; static y = null.y; }); } catch {} return this.#x; }
})().read());
show('arguments in a private method', () => new (class { inner = new (class { #m() { return arguments[0]; } n = this.#m(1); })(); })().inner.n);
show('rest into a property', () => { const to = {}; ({ a: to.a, ...to.rest } = { a: 1, b: 2 }); return to; });
show('super in private members', () => new (class extends (class { static s = 1; get i() { return 2; } }) {
  get #own() { return eval('super.i'); }
  static #shared() { return super.s; }
  both = [this.constructor.#shared(), this.#own];
})().both);
show('computed name of a class', () => {
  const key = 'k';
  const holder = new (class { [key] = class { static seen = this.name; }; })();
  return holder.k.seen;
});
show('a key is strict code', () => class { [(undeclared = 1)]() {} });
show('private field of a frozen object', () => new (class extends (function () { return Object.freeze(this); }) {
  #x = 1;
  #m() { return this.#x; }
  read() { return this.#m(); }
})().read());
(async () => {
  const result = { get done() { return events.push('done') > 0; } };
  for await (const item of { [Symbol.asyncIterator]: () => ({ next: () => result }) });
  console.log('for await', events);
})();

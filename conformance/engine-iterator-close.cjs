// Iterators are closed once, in order, and outside the handlers of the loop that is being left.
const show = (name, run) => { try { console.log(name, run()); } catch (error) { console.log(name, 'threw', error?.name ?? error); } };
let events;
const note = (event) => events.push(event);
const trace = (name, run) => { events = []; show(name, run); console.log('  ', events.join()); };
const endless = (name, methods) => ({
  [Symbol.iterator]() { return this; },
  next: () => ({ done: false }),
  return() { note(`close ${name}`); return { done: true }; },
  ...methods,
});
const stubborn = () => endless('', { return() { note('refuse'); throw 'busy'; } });

trace('a failed close cancels the return', () => {
  for (const round of [1, 2]) {
    try { for (const item of stubborn()) return item; } catch (error) { note(round + error); }
  }
  return 'none';
});
trace('the body cannot catch it', () => { for (const item of stubborn()) try { return 1; } catch { note('caught'); } });
trace('labelled break', () => { out: for (const a of endless('outer')) for (const b of stubborn()) try { break out; } catch { note('caught'); } });
trace('labelled continue', () => { out: for (const a of [1, 2]) for (const b of endless(a)) try { continue out; } finally { note('finally'); } });
trace('two labels', () => { outer: inner: for (let i = 0; i < 3; i++) { note(i); continue outer; } });
trace('return into yield*', () => {
  const it = (function* () { for (const a of endless('loop')) try { yield* endless('delegate'); } finally { note('finally'); } })();
  it.next();
  return it.return();
});
trace('throw inside a pattern', () => {
  const it = (function* () { const [a = yield* endless('delegate', { next: () => ({ get done() { throw 'bad'; } }) })] = endless('pattern'); })();
  it.next();
});
trace('a cancelled return leaves no value', () => {
  const it = (function* () { out: try { yield; } finally { note('finally'); break out; } })();
  it.next();
  return it.return(7);
});
trace('keys of a proxy', () => {
  const traps = {};
  for (const trap of ['ownKeys', 'getPrototypeOf', 'getOwnPropertyDescriptor']) traps[trap] = (...all) => (note(trap), Reflect[trap](...all));
  const target = { a: 1, b: 2, c: 3 };
  for (const key in new Proxy(target, traps)) { note(key); delete target.b; }
});
trace('a pattern asks no more of a finished iterator', () => {
  const [a, , b, ...rest] = endless('pattern', { next: () => (note('next'), { done: true }) });
});

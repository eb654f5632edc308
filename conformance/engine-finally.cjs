// What is pending while `finally` runs survives whatever happens inside it.
const swallow = () => { try { throw new Error('inner'); } catch {} };
const show = (name, run) => { try { console.log(name, run()); } catch (error) { console.log(name, 'threw', error); } };
show('exception', () => { try { throw 1; } catch { throw 2; } finally { swallow(); } });
show('return', () => { try { return 1; } finally { try { [0].map(() => { throw 2; }); } catch {} } });
show('nested return', () => { try { return 1; } finally { try { try { return 2; } finally { throw 3; } } catch {} } });
show('changed local', () => { let x = 1; try { return x; } finally { x = 2; } });
show('for-in inside for-of', () => {
  const seen = [];
  for (const x of [1, 2]) try { for (const key in { a: 1, b: 2 }) throw key; } catch (key) { seen.push(x + key); }
  return seen.join();
});
show('generator return', () => {
  const it = (function* () { try { yield 1; } catch {} finally { swallow(); yield 2; } })();
  return JSON.stringify([it.next(), it.return(7), it.next()]);
});
show('async call', () => { try { throw 1; } catch { throw 2; } finally { (async () => 3)().then(console.log); } });
show('optional chain', () => { const o = { f: (...all) => all.length }; return o?.f(1, (() => { swallow(); })(), 3); });

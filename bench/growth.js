// Everyday patterns that must stay linear. Prints time(8n) / time(n): about 8 when linear, 64 when quadratic.
const say = globalThis.console?.log ?? print;
const patterns = {
  append(n) {
    let s = '';
    for (let i = 0; i < n; i++) s += '0123456789';
    return s.indexOf('x');
  },
  mapDelete(n) {
    const m = new Map();
    for (let i = 0; i < n; i++) m.set(i, i);
    for (let i = 0; i < n; i++) m.delete(i);
  },
  setDelete(n) {
    const s = new Set();
    for (let i = 0; i < n; i++) s.add(i);
    for (let i = 0; i < n; i++) s.delete(i);
  },
  keyDelete(n) {
    const o = {};
    for (let i = 0; i < n; i++) o[`k${i}`] = i;
    for (let i = 0; i < n; i++) delete o[`k${i}`];
  },
  replaceAll(n) {
    return 'text<b>'.repeat(n).replace(/</g, '&lt;');
  },
  splitLines(n) {
    return 'a line\r\n'.repeat(n).split(/\r?\n/);
  },
  splitLongLine(n) {
    return '\u4e00'.repeat(n).split(/\r?\n/);
  },
  tokenize(n) {
    const s = 'word '.repeat(n),
      word = /\w+ /y;
    while (word.exec(s));
  },
  prepend(n) {
    let s = '';
    for (let i = 0; i < n && s[0] !== 'x'; i++) s = `ab${s}`;
  },
  shorten(n) {
    const a = [];
    for (let i = n; i--; ) a[i] = i;
    while (a.length) a.length--;
  },
  shiftAfterHole(n) {
    const a = Array.from({ length: n }, (_, i) => i);
    delete a[n - 10];
    while (a.length) a.shift();
  },
  unregister(n) {
    const registry = new FinalizationRegistry(() => {});
    const targets = Array.from({ length: n }, () => ({}));
    for (const target of targets) registry.register(target, 1, target);
    for (const target of targets) registry.unregister(target);
  },
};
function perRun(pattern, n) {
  const start = Date.now();
  let runs = 0;
  do {
    pattern(n);
    runs++;
  } while (Date.now() - start < 100);
  return (Date.now() - start) / runs;
}
const best = (pattern, n) => Math.min(...[1, 2, 3, 4].map(() => perRun(pattern, n)));
for (const [name, pattern] of Object.entries(patterns))
  say(`${name} ${(best(pattern, 320000) / best(pattern, 40000)).toFixed(1)}`);

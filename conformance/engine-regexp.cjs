// Regular expressions: syntax, matching, the methods' shortcuts, and what defeats those shortcuts.
const show = (work) => {
  try {
    console.log(JSON.stringify(work()));
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
};
for (const [source, flags] of [['('], ['[a'], ['*'], ['\\'], ['[b-a]'], ['a', 'gg'], ['\\-', 'u']]) show(() => new RegExp(source, flags));
show(() => [/a\/[/]b/.source, new RegExp('/\n\\\n').source, String(new RegExp('')), Object.keys(RegExp.prototype)]);
show(() => [/\uD83D\uDE00/.test('😀'), /^[\uD83D\uDE00]$/.test('😀'), /\u{2}/.test('uu'), /[\W_]/i.test('sk'), /s/i.test('ſ'), /s/iu.test('ſ'), /^.$/v.test('😀')]);
show(() => new RegExp(`^(?:${Array.from({ length: 20000 }, (_, index) => `w${index}`).join('|')})$`).test('w19999'));
show(() => /(?<year>\d+)-(?<month>\d+)?/d.exec('in 2024-').indices.groups);
show(() => [/(?:(?<a>x)|(?<a>y))\k<a>/.exec('yy').groups, /(?<=(\d+)(\d+))$/.exec('1053'), /(z)((a+)?(b+)?(c))*/.exec('zaacbbbcac'), /(a*)*?b|(a*)+/.exec('aac')]);
show(() => /^(?:a|b)*$/.test('ab'.repeat(1e5)));

/(b)(x)?(c)/.test('abcd');
/nothing/.test('abcd');
show(() => ['$1', '$2', '$3', '$9', '$&', '$+', '$`', "$'", 'input'].map((name) => RegExp[name]));

const exercise = (regexp) => {
  const text = 'a1b😀22';
  regexp.lastIndex = 1;
  const results = [regexp.test(text), regexp.lastIndex, text.match(regexp), text.split(regexp), text.split(regexp, 2)];
  return [...results, text.replace(regexp, '[$&|$1|$<n>|$02]'), text.replace(regexp, (...args) => args.length), regexp.lastIndex];
};
for (const regexp of [/\d/, /(\d)(x)?/g, /(?<n>\d)/y, /\w/gy, /(?:)/g, /(?:)/gu, /\d*/g]) show(() => exercise(regexp));

const { exec } = RegExp.prototype;
let calls = 0;
RegExp.prototype.exec = function (text) {
  calls++;
  return exec.call(this, text);
};
const patched = exercise(/\d/g);
RegExp.prototype.exec = exec;
show(() => [patched, calls]);
show(() => 'aa'.replace(Object.defineProperty(/a/g, 'global', { value: false }), 'b'));
show(() => Object.assign(/a/g, { lastIndex: { valueOf: () => 1 } }).exec('aa').index);
try {
  Object.freeze(/a/g).test('a');
} catch (error) {
  console.log(error.name);
}

// Random patterns, compared with V8 through a digest.
let seed = 3;
const pick = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
const quantified = (atom) => atom + pick(['', '', '', '*', '+', '?', '*?', '+?', '??', '{2}', '{0,2}', '{1,3}?']);
const term = (depth) =>
  pick([
    () => quantified(pick(['a', 'b', 'A', '.', '[ab]', '[^a]', '\\w', '\\s', '一', '\\1'])),
    () => quantified(pick(['a', 'b'])),
    () => pick(['^', '$', '\\b', '\\B', '']),
    () => (depth ? quantified(`${pick(['(', '(?:'])}${choice(depth - 1)})`) : 'a'),
    () => (depth ? `${pick(['(?=', '(?!', '(?<=', '(?<!'])}${choice(depth - 1)})` : 'b'),
  ])();
const sequence = (depth) => Array.from({ length: pick([1, 2, 3]) }, () => term(depth)).join('');
const choice = (depth) => Array.from({ length: pick([1, 1, 2]) }, () => sequence(depth)).join('|');
let digest = 0;
for (let round = 0; round < 600; round++) {
  const regexp = new RegExp(`(${choice(2)})${sequence(1)}`, pick(['', 'i', 'm', 's', 'u', 'y']));
  const text = Array.from({ length: pick([0, 3, 6, 9]) }, () => pick(['a', 'a', 'b', 'B', ' ', '\n', '一'])).join('');
  const match = regexp.exec(text);
  for (const character of JSON.stringify([match, match?.index])) digest = (digest * 31 + character.codePointAt(0)) % 1000003;
}
console.log(digest);

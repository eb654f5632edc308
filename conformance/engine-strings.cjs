// Strings that are joined lazily, share their units, or differ in width still behave as plain strings.
const show = (...values) => console.log(JSON.stringify(values));
const failure = (work) => {
  try {
    return work().length;
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};

let appended = '';
let prepended = '';
const versions = [];
for (let index = 0; index < 3000; index++) {
  appended += index === 2000 ? '一' : index;
  prepended = `${index}${prepended}`;
  if (index % 7 === 0) versions.push([appended, `${appended}!`.at(-1), `${appended}?`.at(-1), appended.at(-1)]);
}
show(appended.length, prepended.slice(0, 12), prepended.slice(-12), appended.indexOf('一'), appended.lastIndexOf('1999一'));
show(versions.every(([text, a, b, last]) => appended.startsWith(text) && a + b === '!?' && text.endsWith(last)));

let deep = '';
for (let index = 0; index < 2e5; index++) deep = index % 2 ? `${deep}a` : `b${deep}`;
show(deep.length, deep[0], deep.at(-1));

const narrow = 'long enough to be shared rather than copied, é';
const wide = `一${narrow}`.slice(1);
show(narrow === wide, new Map([[narrow, 1]]).get(wide), { [wide]: 2 }[narrow], wide.indexOf('rather than copied'), narrow.indexOf(wide.slice(3)));
show('\u0100\u0001'.repeat(12).indexOf('\u0101'.repeat(9)), 'abc'.indexOf('\u0161'), 'abc'.indexOf('', 9), 'aXb'.split('X'), 'abc'.charCodeAt(-1));
show('Éa'.toLowerCase(), 'ßÿa'.toUpperCase(), 'Az'.toLowerCase(), String.fromCharCode(65601), 'ab'.padStart(7, 'xyz'), 'ab'.padEnd(3, '一二'), 'ab'.repeat(5));
show('abc'.replace('b', "$`$'$&$$$1$<a>$"), 'a.b.c'.replaceAll('.', '$&$&'), 'ab'.replaceAll('', '-'), [...'a😀\ud800']);

const half = 'x'.repeat(2 ** 28);
for (const work of [() => half + half, () => `${half}.${half}`, () => half.concat(half), () => 'x'.repeat(2 ** 29), () => ''.padEnd(2 ** 29), () => 'x'.repeat(-1), () => new Array(2 ** 30).join()]) {
  show(failure(work));
}
console.log(['NFC', 'NFD', 'NFKC', 'NFKD'].map((form) => escape('\udc00é\ud800ﬁ😀\ud83d'.normalize(form))));

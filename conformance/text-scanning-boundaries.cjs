// Loops that take a word or a vector at a time, with the unit that matters at each offset.
const { createHash } = require('node:crypto');

function digest(name, each) {
  const hash = createHash('sha1');
  for (let before = 0; before < 140; before++) {
    for (const after of [0, 1, 7, 40]) hash.update(`${each(before, after)}\n`, 'utf16le');
  }
  console.log(name, hash.digest('hex'));
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    return error.name;
  }
}

for (const filler of ['a', '#', '\xa2', '\u2022']) {
  const around = (unit) => (before, after) => filler.repeat(before) + unit + filler.repeat(after);
  const units = ['', '"', '\\', '\n', '\0', '\x1f', ' ', '\x7f', '\xdc', '\ud83d', '\ude00', '\ud83d\ude00'];
  const all = (use) => (before, after) => units.map((unit) => use(around(unit)(before, after), unit)).join();
  digest('stringify', all((text) => JSON.stringify({ [text]: text })));
  digest('round trip', all((text) => Object.entries(JSON.parse(JSON.stringify({ [text]: text })))));
  digest('parse', all((text) => parsed(`"${text}"`)));
  digest('byteLength', all((text) => Buffer.byteLength(text)));
  digest('indexOf', all((text, unit) => [text.indexOf(unit), text.indexOf(filler + unit, 3)]));
}

const bytes = Buffer.from(Array.from({ length: 256 }, (_, i) => (i * 37) & 255));
digest('to hex', (before, after) => bytes.toString('hex', after, after + before));
digest('from hex', (before, after) => {
  const digits = bytes.toString('hex');
  return [...'/:@G`g\xe1Ff'].map((other) =>
    Buffer.from(digits.slice(0, before) + other + digits.slice(0, after).toUpperCase(), 'hex').join(),
  );
});

const numbers = [-0, 0.1, -0.5, 0.0001, 0.00005, 1.0001, 0.1 + 0.2, 99999999999.9999, 1e11, 2 ** 31, 1e21, 5e-324];
console.log(JSON.stringify(numbers));
let disagreements = 0;
for (let i = 1; i < 20000; i++) {
  for (const number of [i / 100, -i / 1e4, i * 1.1, i * 4999999.0003, i / 1e5]) {
    if (JSON.stringify(number) !== String(number)) disagreements++;
  }
}
console.log(disagreements);

// Writes the first inputs of a fuzz target into a folder. Usage: seeds.cjs TARGET FOLDER
const fs = require('node:fs');
const path = require('node:path');
const v8 = require('node:v8');

const [target, folder] = process.argv.slice(2);
const conformance = path.join(__dirname, '../../conformance');

/** The paragraphs of the conformance programs whose names match. */
function paragraphs(names) {
  return fs
    .readdirSync(conformance)
    .filter((name) => names.test(name))
    .flatMap((name) => fs.readFileSync(path.join(conformance, name), 'utf8').split(/\n(?=[a-z])/))
    .filter((text) => text.length < 600);
}

const plain = [null, true, -0, 1e21, 5e-324, 2 ** 31, '', 'é\n"\\', '😀\ud800', [], [1, [2, [3]]], { a: 1, 0: {} }];
plain.push([{ id: 1, name: 'a' }, { id: 2.5, name: 'b' }, { name: 'c' }], { ['__proto__']: [...plain] });

function cloneable() {
  const buffer = new ArrayBuffer(16, { maxByteLength: 32 });
  const cycle = { list: Object.assign([1], { 9: 2, extra: 3 }) };
  cycle.self = cycle;
  const views = [DataView, Uint8Array, Int16Array, Float64Array, BigInt64Array].map((View) => new View(buffer, 8));
  const boxes = [1, 'a', true, 1n].map(Object);
  const errors = [new TypeError('wrong', { cause: cycle }), new RangeError()];
  const collections = [new Map([[cycle, 1]]), new Set([1, cycle])];
  return [...plain, ...views, ...boxes, ...errors, ...collections, buffer, cycle, /a(b)/gv, new Date(1), -(2n ** 70n)];
}

function serialize(value) {
  const serializer = new v8.Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

const seeds = {
  parser: () => paragraphs(/^(engine|module)-.*js$/),
  regexp: () =>
    paragraphs(/^engine-(regexp|strings).*js$/)
      .flatMap((text) => [...text.matchAll(/[ (]\/((?:\\.|[^/\n])+)\/([a-z]*)/g)])
      .map(([, pattern, flags]) => `${flags}\n${pattern}\nab aB_1\né😀${pattern.replace(/\W/g, '')}`),
  json: () => plain.flatMap((value) => [JSON.stringify(value), JSON.stringify(value, null, '\t')]),
  clone: () => cloneable().map(serialize),
};

fs.mkdirSync(folder, { recursive: true });
for (const [index, seed] of seeds[target]().entries()) fs.writeFileSync(path.join(folder, `seed-${index}`), seed);

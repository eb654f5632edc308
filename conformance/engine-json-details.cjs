// JSON's error messages, revivers, replacers and the shortcuts for records that share a layout.
const attempt = (work) => {
  try {
    return work();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
};
const show = (work) => console.log(String(attempt(work)));

const malformed = String.raw`|{|[|[1|[1,|{"a"|{"a":|{"a":1|{"a":1,|{"a" 1}|tru|trux|t1|t"|01|-01|-|1.|1e|"a|"\|"\x"|"\u12x"|1 2|[1,]|{a}|NaN`;
for (const text of malformed.split('|')) show(() => JSON.parse(text));
for (const text of ['"\n"', '{"a":\r\n\r1 x', '\ufeff{}', `x${' '.repeat(30)}`, `[${'1,'.repeat(9)}x${',1'.repeat(9)}]`, `[${'1,'.repeat(12)}x]`]) {
  show(() => JSON.parse(text));
}

const numbers = '[0,-0,999999999,-2147483649,1e21,1E-7,0.1,123456789012345678901234567890]';
show(() => JSON.parse(numbers).map((number) => (Object.is(number, -0) ? '-0' : number)));
const records = `[${'{"a":1,"b":2},{"a":3,"a":4},{"a":5,"0":6},{"a":7,"b":8},{"a":9,"c":0,"b":1},'.repeat(5)}{}]`;
const parsed = JSON.parse(records);
parsed[0].z = delete parsed[3].a;
show(() => JSON.stringify(parsed));
show(() => JSON.stringify(JSON.parse('{"é\\n一":"\\ud83d\\ude00\\ud800\\u0001\\/"}')));

const seen = [];
JSON.parse('{"a":[1.0,{"b":"x"},2],"c":1,"c":-0.50}', function (key, value, { source }) {
  if (key === '0') this[2] = 3;
  seen.push(`${key}=${source}`);
  return value;
});
show(() => seen);
show(() => JSON.stringify({ big: JSON.rawJSON('1e1000'), is: JSON.isRawJSON({}) }));
for (const text of ['', ' 1', '{}', '1 ']) show(() => JSON.rawJSON(text));

const mixed = { 1: [], s: new String('s'), n: [new Number(1), undefined, NaN, () => {}], e: {}, u: undefined, d: new Date(0), [Symbol()]: 1 };
show(() => JSON.stringify(mixed, null, 2));
show(() => JSON.stringify(mixed, ['n', 1, 'n'], '--'));
show(() => JSON.stringify(mixed, (key, value) => (key === 'n' ? undefined : value)));
const changing = {
  get a() {
    delete this.b;
    this.c = 'changed';
    this.d = 'added';
    return 1;
  },
  b: 2,
  c: 3,
};
show(() => JSON.stringify(changing));
show(() => JSON.stringify([new Proxy({ a: 1 }, { get: (_, key) => key }), new Proxy([1], {}), Object.create({ inherited: 1 })]));
show(() => JSON.stringify(1n));
show(() => JSON.stringify(new Array(2 ** 32 - 1)));
const cyclic = { b: [{ c: { d: { e: new (class Leaf {})() } } }] };
cyclic.b[0].c.d.e.f = cyclic.b;
show(() => JSON.stringify(cyclic));

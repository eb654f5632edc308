// Every pair of values under the four kinds of equality. Each way to make a NaN gives the same number.
const withBits = (bits) => new Float64Array(new BigUint64Array([bits]).buffer)[0];
const nans = [-1e-15, -4].flatMap((x) => [Math.sqrt(x), Math.log(x), x ** 0.5, x % 0, -(x * 'x')]);
nans.push(withBits(0xfff8000000000000n), withBits(0xffffffffffffffffn), withBits(0x7ff0000000000001n));
console.log(nans.every((nan) => typeof nan === 'number' && Object.is(nan, NaN)));

const values = [undefined, null, false, true, 0, -0, 1, 1.5, NaN, Infinity, '', '1', '1.5', 'x', 0n, 1n];
values.push(Symbol.iterator, Object(Symbol.iterator), [], [1], Object(1n), { valueOf: () => null });
for (const a of values) {
  const digit = (b) => (8 * (a == b) + 4 * (a === b) + 2 * Object.is(a, b) + [a].includes(b)).toString(16);
  console.log(values.map(digit).join(''));
}

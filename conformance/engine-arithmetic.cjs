// Numbers at the edges of the small integers, and their last digits.
const operands = [0, -0, 1, -1, -5, 2 ** 31 - 1, -(2 ** 31), 0.5, NaN, Infinity];
const operators = { '/': (a, b) => a / b, '%': (a, b) => a % b, '**': (a, b) => a ** b };
for (const [sign, apply] of Object.entries(operators)) {
  for (const a of operands) console.log(a, sign, ...operands.map((b) => apply(a, b)));
  const boxed = (a, b) => Object.is(apply(Object(a), Object(b)), apply(a, b));
  console.log(operands.every((a) => operands.every((b) => boxed(a, b))));
}
for (const [base, power] of [[10, 33], [10, 308], [10, -23], [10, -310], [2, -1024], [3, -40], [7, 30], [1.1, 100]]) {
  console.log(base ** power, base ** power === Math.pow(base, power));
}

// However a number reaches a small integer, it wraps.
const numbers = [1e21, -1e21, 2 ** 63, 2 ** 53 + 2, 2 ** 32 + 300, 300.9, -129.9, 2.5, 3.5, NaN, Infinity];
for (const Kind of [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array]) {
  const stored = new Kind(numbers.length);
  numbers.forEach((number, index) => (stored[index] = number));
  const copied = new Kind(numbers.length);
  copied.set(Float64Array.from(numbers));
  const filled = numbers.map((number) => new Kind(1).fill(number)[0]);
  const others = [copied, filled, Kind.from(numbers), new Kind(Float64Array.from(numbers))];
  console.log(Kind.name, `${stored}`, others.every((other) => `${other}` === `${stored}`));
}
const view = new DataView(new ArrayBuffer(2));
view.setInt16(0, 1e21);
console.log(view.getInt16(0), String.fromCharCode(1e21, 2 ** 32 + 65).codePointAt(0), Atomics.store(new Int8Array(1), 0, 1e300));

console.log(`${new Uint32Array([4e9, 1, 3e9, 2]).sort()}`, `${new Float64Array([NaN, 1, 0.5, -0, 0]).toSorted()}`);
console.log(`${new Uint8Array([21, 12, 11, 22]).sort((a, b) => -(Math.floor(b / 10) - Math.floor(a / 10)))}`);

console.log(Math.log(3), Math.exp(1), Math.exp(2.3), Math.log10(1000), Math.tan(0.3), Math.atan2(1, 3), Math.asin(0.7));
console.log(Math.hypot(), Math.hypot(-0), Math.hypot(NaN, 0), Math.hypot(NaN, -Infinity), Math.hypot(0.1, 0.7), Math.hypot(1e200, 3e200, 2));

console.log([0n, 1n, -1n].map((base) => base ** (2n ** 70n + 1n)));
for (const text of ['1_0', '0x-1', '0x+1', '0b1_1', '-+1', '-', '0x', '-0x1', '+12', '-12', '\ufeff0o17\n', '\x851']) {
  try {
    console.log(BigInt(text));
  } catch (error) {
    console.log(error.name, 10n == text);
  }
}

// Numbers, searching, copying and filling, with their range errors.
const attempt = (act) => { try { return act(); } catch (error) { return error.message; } };

const bytes = Buffer.alloc(8);
for (const [type, value] of [['Int8', -2], ['UInt16BE', 513], ['Int32LE', -70000], ['FloatBE', 1.5], ['DoubleLE', 0.1], ['BigInt64BE', -3n]]) {
  console.log(type, bytes.fill(0)[`write${type}`](value), bytes, bytes[`read${type}`]());
}
console.log(bytes.writeIntBE(-(2 ** 40), 1, 6), bytes.readIntBE(1, 6), bytes.readUintLE(1, 3));
console.log(attempt(() => bytes.writeUInt8(256)));
console.log(attempt(() => bytes.writeIntLE(2 ** 47, 0, 6)));
console.log(attempt(() => bytes.readUInt32LE(5)));
console.log(attempt(() => Buffer.alloc(1).readDoubleBE()));

const text = Buffer.from('one two one');
console.log(text.indexOf('one', 1), text.lastIndexOf('one', -4), text.includes(Buffer.from('two')), text.indexOf(0x20, -4));
console.log(Buffer.from('\u0100\u0001', 'utf16le').indexOf('\u0101', 0, 'utf16le'));
console.log(text.copy(text, 2, 0, 7), text.toString(), text.compare(Buffer.from('on'), 0, 2, 0, 2));
text.subarray(-3).fill('ab');
console.log(text.toString(), Buffer.concat([text.subarray(0, 2), Uint8Array.of(1)], 4), Buffer.from('abcd').swap16());
console.log(text.map((byte) => byte + 1) instanceof Buffer, Buffer.from(JSON.parse(JSON.stringify(Buffer.of(1, 258)))));
console.log(Object.assign(Buffer.alloc(52), { note: 'n' }));
console.log(attempt(() => Buffer.from(1)));
console.log(attempt(() => Buffer.alloc(-1)));

const shared = new SharedArrayBuffer(4);
Buffer.from(shared, 1).fill('a').writeUInt8(7, 2);
console.log(new Uint8Array(shared), Buffer.from(shared).toString('hex'), Buffer.byteLength(shared));
const pooled = Buffer.from('small');
try {
  structuredClone(pooled, { transfer: [pooled.buffer] });
} catch (error) {
  console.log(error.name, `${pooled}`);
}

// Packages call these with `new`.
console.log(new Buffer.from('a'), new Buffer.alloc(1), new Buffer.concat([Buffer.of(1)]));
console.log(new Buffer.allocUnsafe(2).length, new Buffer.allocUnsafeSlow(3).length);

// v8.serialize writes V8's bytes, and v8.deserialize refuses every cut-off form of them.
const v8 = require('node:v8');
const cycle = { n: -3 };
cycle.self = cycle;
const values = [cycle, 1.5, 'é', '😀', -(2n ** 64n), [true, null], new Map([[1, new Set(['a'])]]), new Date(1), /a/gv, Buffer.from('hi'), new Uint16Array([1, 2]), new ArrayBuffer(2)];
for (const value of values) console.log(v8.serialize(value).toString('hex'), v8.deserialize(v8.serialize(value)));
const whole = v8.serialize(values.slice(0, 9));
const accepted = Array.from(whole, (_, length) => { try { return [v8.deserialize(whole.subarray(0, length))]; } catch { return []; } });
console.log(accepted.flat().length);
for (const hex of ['ff63', 'ff0f41ffffffff0f', 'ff0f5e05']) try { v8.deserialize(Buffer.from(hex, 'hex')); } catch (error) { console.log(error.message); }
try { v8.serialize(() => 1); } catch (error) { console.log(error.message); }

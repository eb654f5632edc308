// Each encoding in both directions, and what becomes of malformed input.
const { transcode, isUtf8 } = require('node:buffer');
const { StringDecoder } = require('node:string_decoder');
const attempt = (act) => { try { return act(); } catch (error) { return `${error.name} ${error.code}`; } };

for (const encoding of ['utf8', 'UTF-16LE', 'latin1', 'ascii', 'base64', 'base64url', 'hex']) {
  const text = Buffer.from('añ€😀?>').toString(encoding);
  console.log(encoding, JSON.stringify(text), Buffer.from(text, encoding), Buffer.byteLength(text, encoding));
}
console.log(Buffer.from('YW Jj*Z', 'base64'), Buffer.from('61zz62', 'hex'), Buffer.from('\ud83d'));
console.log(Buffer.from([0x61, 0xf0, 0x9f, 0x62]).toString(), isUtf8(Buffer.from([0xc0, 0x80])));
const small = Buffer.alloc(5, '.');
console.log(small.write('a€€'), small.toString(), attempt(() => small.toString('utf-9')));
console.log(transcode(Buffer.from('é€'), 'utf8', 'latin1'));
console.log(atob(' w6k= '), btoa('é'), attempt(() => btoa('€')), attempt(() => atob('a')));

for (const encoding of ['utf8', 'base64']) {
  const decoder = new StringDecoder(encoding);
  const bytes = Buffer.from('é😀!');
  console.log(Array.from(bytes, (byte) => decoder.write(Buffer.of(byte))).concat(decoder.end()).join('|'));
}

const streaming = new TextDecoder();
console.log([[0xef, 0xbb], [0xbf, 0xe2], [0x82, 0xac]].map((part) => streaming.decode(Uint8Array.from(part), { stream: true })));
console.log(new TextDecoder('Shift_JIS').decode(Uint8Array.of(0x82, 0xa0)), attempt(() => new TextDecoder('nope')));
console.log(attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(0xff))));
console.log(new TextEncoder().encodeInto('a😀b', new Uint8Array(4)));

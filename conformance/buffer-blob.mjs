// A Blob copies its parts, slices across them, and streams. A File adds a name and a time.
const mutable = new Uint8Array([45]);
const blob = new Blob(['né', mutable, new Blob(['tide']), 7], { type: 'Text/Plain' });
mutable[0] = 0;
console.log(blob, await blob.text(), await blob.slice(2, -2, 'a/b').bytes(), blob.slice(5, 1).size);
console.log(Buffer.concat(await Array.fromAsync(blob.stream())).toString());
console.log(await new Blob(['a\r\nb'], { endings: 'native' }).bytes(), new Blob([], { type: 'é' }).type === '');
console.log(new File([blob], 'log.txt', { lastModified: 5 }));
for (const action of [() => new Blob('text'), () => new Blob([], { endings: 'x' }), () => new File([])]) {
  try { action(); } catch (e) { console.log(e.code); }
}

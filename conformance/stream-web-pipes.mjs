// Web streams pipe with backpressure, tee, fill a reader's own buffer, and pass failures both ways.
const upper = new TransformStream({ transform: (word, out) => out.enqueue(word.toUpperCase()), flush: (out) => out.enqueue('!') });
const [left, right] = ReadableStream.from(['a', 'é', 'c']).pipeThrough(upper).tee();
console.log(await Array.fromAsync(left));
const squeezed = right.pipeThrough(new TextEncoderStream()).pipeThrough(new CompressionStream('gzip'));
console.log((await Array.fromAsync(squeezed.pipeThrough(new DecompressionStream('gzip')).pipeThrough(new TextDecoderStream()))).join(''));

let pulls = 0;
const endless = new ReadableStream({ pull: (out) => out.enqueue(pulls++), cancel: (why) => console.log(`cancelled: ${why.message}`) });
const stop = new AbortController();
let release;
const stuck = new WritableStream({ write: () => new Promise((done) => { release = done; }), abort: (why) => console.log(`aborted: ${why.message}`) }, { highWaterMark: 3 });
const piping = endless.pipeTo(stuck, { signal: stop.signal }).catch((e) => console.log(`pipe: ${e.message}`));
await new Promise((done) => setTimeout(done, 5));
console.log(`pulled ${pulls}`);
stop.abort(new Error('enough'));
const releasing = setInterval(() => release(), 1);
await piping;
clearInterval(releasing);
console.log(endless.locked, stuck.locked);

let next = 0;
const counting = new ReadableStream({
  type: 'bytes',
  pull(out) {
    const request = out.byobRequest;
    if (next === 6) { out.close(); return request.respond(0); }
    request.view[0] = next++;
    request.respond(1);
  },
});
const [first, second] = counting.tee();
const reader = first.getReader({ mode: 'byob' });
for (const [view, min] of [[new Uint16Array(4), 2], [new Uint8Array(8), 2], [new Uint8Array(8), 1]]) console.log(await reader.read(view, { min }));
console.log(Buffer.concat(await Array.fromAsync(second)));

const failing = new TransformStream({ transform() { throw new Error('bad chunk'); } });
await ReadableStream.from([1]).pipeThrough(failing).getReader().read().catch((e) => console.log(e.message));
const writer = new WritableStream({ write: (n) => console.log(`wrote ${n}`), close: () => console.log('closed') }).getWriter();
const steps = [writer.write(1), writer.write(2), writer.close(), writer.write(3)];
console.log((await Promise.allSettled(steps)).map((step) => step.reason?.code ?? step.status));
try { first.getReader(); } catch (e) { console.log(e.code, e.message); }
console.log(first);

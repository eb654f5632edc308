// `fs.promises.watch`, `fs.watchFile`, and a file handle as a web stream.
const fs = require('node:fs');
const { at, write } = require('./fixtures/project.cjs')({ 'watched/keep': '', 'data.txt': 'abcdefgh' });

(async () => {
  const controller = new AbortController();
  const changes = fs.promises.watch(at('watched'), { signal: controller.signal });
  const first = changes.next();
  setImmediate(fs.mkdirSync, at('watched/new'));
  console.log({ ...(await first).value });
  const second = changes.next();
  controller.abort();
  await second.catch((error) => console.log(error.name));
  await fs.promises.watch(at('missing')).next().catch((error) => console.log(error.code, error.syscall));
  await fs.promises.watch(at('watched'), { persistent: 1 }).next().catch((error) => console.log(error.code));

  const steps = [() => { write('draft', 'abc'); fs.renameSync(at('draft'), at('polled')); }, () => fs.rmSync(at('polled'))];
  await new Promise((resolve) => {
    fs.watchFile(at('polled'), { interval: 5 }, (current, previous) => {
      console.log('polled', previous.size, 'to', current.size, current.isFile());
      (steps.shift() ?? resolve)();
    });
  });
  fs.unwatchFile(at('polled'));

  const handle = await fs.promises.open(at('data.txt'));
  const reader = handle.readableWebStream().getReader({ mode: 'byob' });
  for (let step; !step?.done; console.log(step.done, `${Buffer.from(step.value)}`)) step = await reader.read(new Uint8Array(5));
  try {
    handle.readableWebStream();
  } catch (error) {
    console.log(error.code);
  }
  await handle.close();
  const closing = await fs.promises.open(at('data.txt'));
  const closed = new Promise((resolve) => closing.on('close', resolve));
  console.log(await new Response(closing.readableWebStream({ autoClose: true })).text(), await closed);
})();

// What the engine wakes in the loop's last callback still runs, and may revive the loop before `beforeExit`.
const cell = new Int32Array(new SharedArrayBuffer(8));
Atomics.waitAsync(cell, 1, 0).value.then(() => console.log('never'));
Atomics.waitAsync(cell, 0, 0).value.then((outcome) => {
  console.log(outcome);
  setTimeout(() => console.log('revived'), 1);
});
setImmediate(() => Atomics.notify(cell, 0));
process.on('beforeExit', () => console.log('beforeExit'));

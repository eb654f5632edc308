// Calls into a Node-API addon. Prints the nanoseconds of CPU time that each kind takes, with the loop around it.
const { buildAddon } = require('../../examples/cures/build-addon.cjs');

const CALLS = 1_000_000;
const ROUNDS = 5;

const { empty, add, echo, firstByte, point, callBack, Counter } = buildAddon(`${__dirname}/calls.c`);
const bytes = Buffer.from('abc');
const counter = new Counter();
const successor = (number) => number + 1;

const kernels = {
  empty() {
    for (let i = 0; i < CALLS; i++) empty();
  },
  numbers() {
    for (let i = 0; i < CALLS; i++) add(i, 0.5);
  },
  string() {
    for (let i = 0; i < CALLS; i++) echo('a short line of text');
  },
  buffer() {
    for (let i = 0; i < CALLS; i++) firstByte(bytes);
  },
  object() {
    for (let i = 0; i < CALLS; i++) point(i, i);
  },
  callback() {
    for (let i = 0; i < CALLS; i++) callBack(successor, i);
  },
  method() {
    for (let i = 0; i < CALLS; i++) counter.next();
  },
};

for (const [name, kernel] of Object.entries(kernels)) {
  const times = Array.from({ length: ROUNDS }, () => {
    const start = process.threadCpuUsage();
    kernel();
    const { user, system } = process.threadCpuUsage(start);
    return user + system;
  });
  console.log(name, ((Math.min(...times) * 1000) / CALLS).toFixed(1));
}

// The order of callbacks inside one turn of the loop. Try it with --loop-trace.
const { stat } = require('node:fs');

// Starting from an I/O callback fixes the order: the check phase always comes before the next timers.
stat(__filename, function afterStat() {
  setTimeout(() => console.log('5. a timer, in the timers phase'));
  setImmediate(() => console.log('4. an immediate, in the check phase'));
  queueMicrotask(() => console.log('3. a microtask, once no tick is left'));
  process.nextTick(() => console.log('2. a tick, as soon as the callback returns'));
  console.log('1. the callback itself, in the poll phase');
});

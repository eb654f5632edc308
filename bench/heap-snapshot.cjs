// Prints the heap's megabytes, the megabytes that writing a snapshot adds to the peak, and its CPU time in ms.
// The argument picks what the heap is made of: objects, closures or strings.
const { readFileSync } = require('node:fs');
const { writeHeapSnapshot } = require('node:v8');

const makers = {
  objects: (id) => ({ id, name: `row ${id}` }),
  closures: (id) => () => id,
  strings: (id) => `s${id}`,
};
const peak = () => /VmHWM:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] / 1024;

globalThis.kept = Array.from({ length: 5e5 }, (_, id) => makers[process.argv[2] ?? 'objects'](id));
const [heap, before, started] = [process.memoryUsage().heapUsed / 2 ** 20, peak(), process.cpuUsage()];
writeHeapSnapshot('/dev/null');
const { user, system } = process.cpuUsage(started);
console.log([heap, peak() - before, (user + system) / 1000].map(Math.round).join(' '));

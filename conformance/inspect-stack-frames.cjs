// How `inspect` shortens the frames that recursion repeats, and colours those of packages and of the runtime.
const { inspect } = require('node:util');

const withFrames = (frames) => Object.assign(new Error('deep'), { stack: ['Error: deep', ...frames.map((frame) => `    at ${frame}`)].join('\n') });
const repeat = (count, ...frames) => Array(count).fill(frames).flat();

console.log(inspect(withFrames(['start (/a.js:1:1)', ...repeat(12, 'walk (/a.js:2:1)'), 'main (/a.js:9:1)'])));
console.log(inspect(withFrames([...repeat(6, 'even (/a.js:2:1)', 'odd (/a.js:3:1)'), 'main (/a.js:9:1)'])));
console.log(inspect(withFrames(repeat(4, 'short (/a.js:2:1)'))));
const mixed = withFrames([
  'run (/app/node_modules/@scope/tool/node_modules/helper/index.js:1:1)',
  `own (${process.cwd()}/main.js:2:3)`,
  `${process.cwd()}/main.js:4:5`,
  'emit (node:events:1:1)',
]);
console.log(JSON.stringify(inspect(mixed, { colors: true }).replaceAll(process.cwd(), '<cwd>').split('\n'), null, 1));

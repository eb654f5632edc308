// A worker that passes its memory limit ends alone.
const { Worker } = require('node:worker_threads');
new Worker('const kept = []; for (;;) kept.push(new Array(50_000).fill({}));', { eval: true, resourceLimits: { maxOldGenerationSizeMb: 16 } })
  .on('error', (error) => console.log(error.code))
  .on('exit', (code) => console.log(`exit ${code}`));

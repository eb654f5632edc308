// A worker whose `uncaughtException` listener throws ends with 1, where a process ends with 7.
const { Worker } = require('node:worker_threads');

const code = 'process.on("uncaughtException", () => { throw new Error("second") }); throw new Error("first")';
new Worker(code, { eval: true })
  .on('error', (error) => console.log(error.message))
  .on('exit', (status) => console.log(status));

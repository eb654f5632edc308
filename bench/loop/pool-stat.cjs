// 200,000 round trips through the threadpool, 64 in flight.
const fs = require('node:fs');
let started = 0,
  files = 0;
function next(error, stats) {
  if (error) throw error;
  if (stats?.isFile()) files++;
  if (started++ < 2e5) fs.stat(__filename, next);
}
for (let i = 0; i < 64; i++) next();
process.on('exit', () => console.log(files));

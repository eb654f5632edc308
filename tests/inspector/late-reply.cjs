// Fails if the timer comes before the file's status.
let status;
require('node:fs').stat(__filename, function onStatus(_, found) {
  status = found;
});
setTimeout(function onTimer() {
  process.exitCode = status ? 0 : 1;
}, 20);
